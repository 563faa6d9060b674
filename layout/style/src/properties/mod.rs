//! The property table, and the computed style that it defines.

#[macro_use]
mod longhands;
mod computed;
mod lookup;
mod reference;
mod shorthands;
mod table;
mod typesetting;
mod unmodelled;

pub(crate) use computed::INITIAL;
pub(crate) use lookup::{Property, Syntax};
pub use reference::supported_css;
pub(crate) use table::Value;
pub use table::{ComputedStyle, Longhand};
pub(crate) use unmodelled::{UNMODELLED, UNMODELLED_FUNCTIONS, is_ignored};

use std::fmt;
use std::sync::Arc;

/// What a property can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// It can move or resize a box.
    Layout,
    /// It changes only what is drawn.
    Paint,
}

/// A declaration as the author wrote it, and where.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    /// Such as `writing-mode: vertical-rl`.
    pub text: String,
    /// The URL of the style sheet or page.
    pub file: Arc<str>,
    /// Counted from 1.
    pub line: u32,
}

impl Source {
    /// The name of the browser's own style sheet.
    pub(crate) const USER_AGENT: &str = "user-agent.css";

    /// Whether the page wrote it, and not the browser.
    pub fn is_authors(&self) -> bool {
        &*self.file != Self::USER_AGENT
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` at {}:{}", self.text, self.file, self.line)
    }
}

/// A declaration that wins or may win, could move a box or change what a rule sees of it, and is not modelled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unsupported {
    /// The longhand that it sets.
    pub property: &'static str,
    /// Whether descendants inherit it.
    pub inherited: bool,
    pub source: Arc<Source>,
}

impl Unsupported {
    /// Whether its property is in one of some families, as `margin-top` is in `margin`.
    pub fn is_among(&self, families: &[&str]) -> bool {
        let is_in =
            |family: &&str| self.property.strip_prefix(family).is_some_and(|it| it.is_empty() || it.starts_with('-'));
        families.iter().any(is_in)
    }

    /// Why a result that depends on it is unknown.
    pub fn reason(&self) -> String {
        format!("{} is not modelled", self.source)
    }
}
