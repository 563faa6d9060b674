//! Reads the rectangle of each element from a browser.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::browser::{Browser, Error};

/// One element as a browser has it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Measured {
    /// Its local name.
    pub tag: String,
    /// The x, y, width and height that `getBoundingClientRect()` gives unscrolled, or `None` if it has no box.
    pub rect: Option<[f64; 4]>,
}

/// Every element of a page, in document order.
pub type Geometry = Vec<Measured>;

/// Stops animations, waits for fonts and images, and measures a document. Reading `offsetTop` starts their loading.
const MEASURE: &str = "async page => {
    const stop = () => page.getAnimations().forEach(animation => animation.cancel());
    stop();
    page.documentElement.offsetTop;
    const loading = [...page.images].filter(image => (image.loading = 'eager', !image.complete));
    await Promise.allSettled(loading.map(image => image.decode()));
    if (page.fonts.status == 'loading') await page.fonts.ready;
    stop();
    page.defaultView.scrollTo({left: 0, top: 0, behavior: 'instant'});
    return Array.from(page.querySelectorAll('*'), element => {
        const {x, y, width, height} = element.getBoundingClientRect();
        return {tag: element.localName, rect: element.getClientRects().length ? [x, y, width, height] : null};
    });
}";

/// Writes a page into a frame once for each width, so that no layout builds on an earlier one.
const MEASURE_IN_FRAME: &str = "async (measure, {html, widths, height}) => {
    const frame = document.querySelector('iframe') ?? document.body.appendChild(document.createElement('iframe'));
    const results = [];
    for (const width of widths) {
        frame.style.cssText = `border: 0; width: ${width}px; height: ${height}px`;
        const page = frame.contentDocument;
        page.open();
        page.write(html);
        page.close();
        results.push(await measure(page));
    }
    return results;
}";

impl Browser {
    /// The geometry of the open page, without its animations.
    pub fn geometry(&mut self) -> Result<Geometry, Error> {
        self.call(&format!("() => ({MEASURE})(document)"), &Value::Null)
    }

    /// The geometry of a page that links to nothing, at each width. It is laid out in a frame of the blank tab that a
    /// browser starts with, which is much quicker than navigating and resizing.
    pub fn geometry_of_markup(&mut self, html: &str, widths: &[u32], height: u32) -> Result<Vec<Geometry>, Error> {
        let function = format!("job => ({MEASURE_IN_FRAME})({MEASURE}, job)");
        self.call(&function, &json!({"html": html, "widths": widths, "height": height}))
    }
}
