//! A tab under classic WebDriver, for browsers without BiDi.
//!
//! It can only size the outer window and picture what is in it, so the window is corrected and the page is scrolled
//! through. It has no way to stop a request, or to run a script before the page's own.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::protocol::{Protocol, png_in};
use super::webdriver::Endpoint;
use super::{Error, Writes};
use crate::image::Image;

/// How much longer than the server's own limits we wait, so that it can report them.
const GRACE: Duration = Duration::from_secs(5);
/// Window managers take a moment, and may answer a new size with a new frame.
const RESIZES: usize = 8;
const RESIZE_PAUSE: Duration = Duration::from_millis(100);
/// A page is pictured down to so many windows.
const MOST_TILES: usize = 100;

/// Scrollbars would take room, or fade in and out of screenshots. An adopted sheet leaves the DOM as it is.
const HIDE_SCROLLBARS: &str = "document.adoptedStyleSheets?.push(
    (sheet => (sheet.replaceSync('* { scrollbar-width: none }'), sheet))(new CSSStyleSheet()))";

/// The sizes of the page and of the part of the window that shows it, and the window's whole width.
const MEASURE: &str = "const {scrollWidth, scrollHeight, clientWidth, clientHeight} =
        document.scrollingElement ?? document.documentElement;
    return [[scrollWidth, scrollHeight], [clientWidth, clientHeight], innerWidth];";

const SCROLL: &str = concat!("return (", include_str!("scroll_to_tile.js"), ")(...arguments);");

pub(super) struct Classic {
    session: Endpoint,
    preload: Option<String>,
}

impl Classic {
    pub fn new(session: Endpoint) -> Classic {
        Classic { session, preload: None }
    }

    fn execute<T: DeserializeOwned>(&self, script: &str, arguments: Value) -> Result<T, Error> {
        Ok(serde_json::from_value(self.session.post("execute/sync", &json!({"script": script, "args": arguments}))?)?)
    }
}

impl Protocol for Classic {
    fn set_timeout(&mut self, timeout: Duration) -> Result<(), Error> {
        self.session.timeout = timeout + GRACE;
        self.session
            .post("timeouts", &json!({"pageLoad": timeout.as_millis(), "script": timeout.as_millis()}))
            .map(drop)
    }

    fn resize(&mut self, width: u32, height: u32) -> Result<(), Error> {
        let wanted = [width, height].map(i64::from);
        let (mut outer, mut inner) = (wanted, [0; 2]);
        for _ in 0..RESIZES {
            self.session.post("window/rect", &json!({"width": outer[0], "height": outer[1]}))?;
            std::thread::sleep(RESIZE_PAUSE);
            inner = self.execute("return [innerWidth, innerHeight]", json!([]))?;
            if inner == wanted {
                return Ok(());
            }
            let frame = self.session.get("window/rect")?;
            let frame = ["width", "height"].map(|side| frame[side].as_i64().unwrap_or_default());
            outer = [0, 1].map(|axis| (frame[axis] + wanted[axis] - inner[axis]).max(1));
        }
        let message = format!("its window stays at {} × {} px, and cannot be {width} × {height}", inner[0], inner[1]);
        Err(Error::Refused { method: "resizing", message })
    }

    fn navigate(&mut self, url: &Url) -> Result<(), Error> {
        match self.session.post("url", &json!({"url": url.as_str()})) {
            Err(Error::Refused { message, .. }) if message.starts_with("timeout") => {
                Err(Error::Timeout { method: "loading a page", limit: self.session.timeout.saturating_sub(GRACE) })
            }
            outcome => outcome.map(drop),
        }
    }

    fn call(&mut self, function: &str, argument: &str) -> Result<String, Error> {
        // The first call on a page is as early as a script can run there.
        let preload = self.preload.as_deref().unwrap_or("null");
        let script =
            format!("window.boxproofLoaded ??= [{HIDE_SCROLLBARS}, {preload}]; return ({function})(arguments[0]);");
        let result: Option<String> = self.execute(&script, json!([argument]))?;
        // There is no result if a dialog or a new page comes first.
        Ok(result.unwrap_or_else(|| Value::Null.to_string()))
    }

    fn screenshot(&mut self) -> Result<Vec<u8>, Error> {
        let (page, window, outer_width): ([usize; 2], [usize; 2], f64) = self.execute(MEASURE, json!([]))?;
        let failed = |message| Error::Refused { method: "screenshot", message };
        let steps = |axis: usize| (0..page[axis]).step_by(window[axis].max(1));
        let corners: Vec<_> = steps(1).flat_map(|y| steps(0).map(move |x| [x, y])).take(MOST_TILES).collect();
        let height = corners.last().map_or(1, |[_, y]| page[1].min(y + window[1]));
        let mut whole = Image::blank([page[0].max(1), height]).map_err(failed)?;
        // The last tiles overlap those before, so the top comes last, with what is fixed to it.
        for corner in corners.into_iter().rev() {
            let reached = self.execute(SCROLL, json!(corner))?;
            let tile = Image::decode(&self.window_screenshot()?).map_err(failed)?;
            whole.paste(&tile, reached, tile.size[0] as f64 / outer_width);
        }
        whole.encode().map_err(|error| failed(error.to_string()))
    }

    fn window_screenshot(&mut self) -> Result<Vec<u8>, Error> {
        png_in(&self.session.get("screenshot")?)
    }

    fn add_headers(&mut self, _: super::Credentials) -> Result<(), Error> {
        Err(Error::Refused { method: "adding headers", message: "the browser has no WebDriver BiDi".to_owned() })
    }

    fn set_cookie(&mut self, url: &Url, name: &str, value: &str) -> Result<(), Error> {
        // A cookie can only be set from a page of its host. This one sends nobody on to a login elsewhere.
        self.navigate(&url.join("/robots.txt").map_err(Error::connection)?)?;
        self.session.post("cookie", &json!({"cookie": {"name": name, "value": value, "path": "/"}})).map(drop)
    }

    fn preload(&mut self, script: Option<String>) -> Result<(), Error> {
        self.preload = script;
        Ok(())
    }

    fn limit_writes(&mut self, writes: Writes) -> Result<(), Error> {
        if writes == Writes::Anywhere { Ok(()) } else { Err(Error::Unguarded) }
    }

    fn refuse_downloads(&mut self) -> Result<(), Error> {
        Ok(())
    }

    fn devtools(&mut self, method: &'static str, _: Value) -> Result<(), Error> {
        Err(Error::Refused { method, message: "the browser has no WebDriver BiDi".to_owned() })
    }

    fn take_stayed(&mut self) -> bool {
        false
    }

    fn is_bidi(&self) -> bool {
        false
    }
}
