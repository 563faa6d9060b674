//! What a value may depend on, and a record of what it did depend on.

use crate::properties::INITIAL;
use crate::{ComputedStyle, Element};
use boxproof_text::FontLibrary;
use std::cell::Cell;
use url::Url;

/// What holds for every element of a page.
pub struct PageFacts {
    pub fonts: FontLibrary,
    pub prefers_dark: bool,
    pub quirks: bool,
    /// The names of the page's `@counter-style` rules.
    pub counter_styles: Vec<String>,
}

/// The element whose value is being computed.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// Its style so far.
    pub style: &'a ComputedStyle,
    pub parent: &'a ComputedStyle,
    /// What `em` refers to: the parent while the font itself is computed.
    pub font: &'a ComputedStyle,
    /// What `lh` refers to.
    pub line: &'a ComputedStyle,
    /// What `rem` refers to.
    pub root: &'a ComputedStyle,
    /// The nearest query containers of width and of height.
    pub containers: [Option<crate::NodeId>; 2],
    pub element: Option<&'a Element>,
    pub page: Option<&'a PageFacts>,
}

/// The surroundings of one declaration.
pub struct Context<'a> {
    /// What relative URLs are resolved against.
    pub base: &'a Url,
    /// Whether lengths may lack their unit, and colours their `#`.
    pub quirky: bool,
    /// Whether the browser's private values are allowed.
    pub user_agent: bool,
    /// Without one, values are computed against initial values: enough to tell whether they are valid.
    pub(crate) subject: Option<Subject<'a>>,
    pub used_subject: Cell<bool>,
    pub used_attributes: Cell<bool>,
    /// The value is valid, but the result does not stand for it.
    pub unmodelled: Cell<bool>,
    /// The channel keywords of the relative colour that is being read.
    pub(super) channels: Cell<Option<([&'static str; 4], [f32; 4])>>,
}

impl<'a> Context<'a> {
    pub fn new(base: &'a Url) -> Self {
        Self {
            base,
            quirky: false,
            user_agent: false,
            subject: None,
            used_subject: Cell::new(false),
            used_attributes: Cell::new(false),
            unmodelled: Cell::new(false),
            channels: Cell::new(None),
        }
    }

    pub fn subject(&self) -> Subject<'a> {
        self.used_subject.set(true);
        self.subject.unwrap_or_else(|| {
            let style = &*INITIAL;
            let (parent, font, line, root) = (style, style, style, style);
            Subject { style, parent, font, line, root, containers: [None; 2], element: None, page: None }
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.used_attributes.set(true);
        self.subject().element?.attribute(name)
    }

    /// Notes that the value is not modelled, and goes on with `stand_in`.
    pub fn not_modelled<T>(&self, stand_in: T) -> T {
        self.unmodelled.set(true);
        stand_in
    }
}
