//! Style sheets in, blocks of declarations out, each with its place in the cascade.
//!
//! A block's declarations are parsed only once its rule has matched an element.

mod collect;
mod declaration;
mod descriptors;
mod hints;
mod layers;
mod place;
mod rules;
mod supports;

pub(crate) use collect::Collector;
pub(crate) use declaration::{Declaration, Specified, Wide};
pub(crate) use descriptors::Registration;
pub(crate) use layers::LayerId;
pub(crate) use rules::SheetCache;

use crate::Source;
use crate::grammar::Context;
use crate::media::QueryId;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};
use url::Url;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    UserAgent,
    /// Presentational attributes.
    Hint,
    Author,
    StyleAttribute,
}

/// A piece of CSS text, and where it came from.
#[derive(PartialEq, Eq, Hash)]
pub struct Sheet {
    pub text: String,
    pub file: Arc<str>,
    pub base: Arc<Url>,
    pub origin: Origin,
    pub quirks: bool,
    /// How many shadow roots lie around it.
    pub tree_depth: i16,
}

impl Sheet {
    pub fn context(&self, quirky_property: bool) -> Context<'_> {
        let mut cx = Context::new(&self.base);
        cx.quirky = self.quirks && quirky_property;
        cx.user_agent = self.origin == Origin::UserAgent;
        cx
    }
}

/// A [`Block`], numbered in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

/// The declarations of one rule or attribute. Pages that share a sheet share these.
pub struct Body {
    pub sheet: Arc<Sheet>,
    range: Range<usize>,
    line: u32,
    declarations: OnceLock<Vec<Declaration>>,
}

/// A [`Body`] at its place in the cascade of one page.
pub struct Block {
    body: Arc<Body>,
    pub layer: LayerId,
    pub query: Option<QueryId>,
    /// The `@container` rules around it.
    pub containers: Vec<Arc<crate::media::SizeCondition>>,
    /// The rule around it, if that is one that is not modelled: the block may or may not apply.
    pub uncertain: Option<&'static str>,
}

impl Body {
    fn new(sheet: Arc<Sheet>, range: Range<usize>, line: u32) -> Arc<Body> {
        Arc::new(Body { sheet, range, line, declarations: OnceLock::new() })
    }

    /// Its valid declarations, but for those that cannot matter.
    pub fn declarations(&self) -> &[Declaration] {
        self.declarations.get_or_init(|| declaration::parse_all(&self.sheet, self.range.clone(), self.line))
    }

    /// The value of one of its declarations, as written.
    pub fn value(&self, declaration: &Declaration) -> &str {
        &self.sheet.text[declaration.value.clone()]
    }
}

impl Deref for Block {
    type Target = Body;

    fn deref(&self) -> &Body {
        &self.body
    }
}

impl Block {
    pub fn source(&self, declaration: &Declaration) -> Source {
        let written = &self.sheet.text[declaration.start..declaration.value.end];
        let text = format!("{:.200}", written.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
        let text = self.uncertain.map_or(text.clone(), |rule| format!("{rule} {{ {text} }}"));
        Source { text, file: self.sheet.file.clone(), line: declaration.line }
    }
}
