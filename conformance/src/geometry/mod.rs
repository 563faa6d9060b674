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

const MEASURE: &str = include_str!("measure.js");
const MEASURE_IN_FRAME: &str = include_str!("measure_in_frame.js");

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
