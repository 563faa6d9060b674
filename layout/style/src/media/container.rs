//! Container size queries (CSS Conditional Rules 5, section 5).
//!
//! Whether one holds is known only after layout. Each pair of a query and an element that might be its container is
//! therefore one more [`Query`] of the document, whose value the cascade takes as given and layout then verifies.

use super::{Device, Query, QueryId, QueryTable};
use crate::grammar::{Context, Parsed, custom_name, is_among, rest};
use crate::values::{ContainerType, Name};
use crate::{ComputedStyle, NodeId};
use cssparser::{Parser, Token};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The units and the functions that a query may use.
const PLAIN: &str = "px em rem pt pc in cm mm q calc min max clamp";

/// The prelude of one `@container` rule.
#[derive(Clone, Debug, PartialEq)]
pub struct SizeCondition {
    name: Option<Name>,
    /// Its width and height are those of the container's content box, and its font size is the container's.
    pub query: Query,
    /// Whether the font size is the root element's instead.
    pub in_rem: bool,
    needs_height: bool,
}

impl SizeCondition {
    /// `None` for what is not modelled: style and scroll-state queries, lists, units of the window or of a
    /// font's metrics, and `em` mixed with `rem`.
    pub(crate) fn parse(input: &mut Parser, cx: &Context) -> Option<Self> {
        let name = input.try_parse(|input| custom_name(input, "none not and or")).ok();
        let text = rest(input).to_ascii_lowercase().replace("inline-size", "width").replace("block-size", "height");
        let mut words = Vec::new();
        units_and_functions(&mut Parser::new(&text), &mut words);
        let has = |wanted: &str| words.iter().any(|word| word == wanted);
        let is_plain = words.iter().all(|word| is_among(word, PLAIN)) && !(has("em") && has("rem"));
        let device = Device { screen: None, features: &[], cx: Context::new(cx.base) };
        let query: Parsed<Query> = Parser::new(&text).parse_entirely(|input| device.condition(input, false));
        let needs_height = ["height", "aspect-ratio", "orientation"].iter().any(|word| text.contains(word));
        query.ok().filter(|_| is_plain).map(|query| Self { name, query, in_rem: has("rem"), needs_height })
    }

    /// Whether an element with this style can answer the query.
    pub fn selects(&self, style: &ComputedStyle) -> bool {
        let kind = style.container_type;
        (kind == ContainerType::Size || (kind == ContainerType::InlineSize && !self.needs_height))
            && self.name.as_ref().is_none_or(|name| style.container_name.contains(name))
    }
}

fn units_and_functions(input: &mut Parser, words: &mut Vec<String>) {
    while let Ok(token) = input.next() {
        if let Token::Dimension { unit: word, .. } | Token::Function(word) = token {
            words.push(word.to_string());
        }
        if matches!(token, Token::Function(_) | Token::ParenthesisBlock) {
            let _ = input.parse_nested_block(|input| {
                units_and_functions(input, words);
                Parsed::Ok(())
            });
        }
    }
}

/// The query that stands for each condition on each element that might be a container.
#[derive(Default)]
pub(crate) struct ContainerQueries(FxHashMap<(usize, NodeId), QueryId>);

impl ContainerQueries {
    pub fn add(&mut self, condition: &Arc<SizeCondition>, container: NodeId, queries: &mut QueryTable) {
        self.0.entry((Arc::as_ptr(condition).addr(), container)).or_insert_with(|| {
            queries.0.push(Query::Container(container, condition.clone()));
            QueryId(queries.0.len() as u32 - 1)
        });
    }

    pub fn get(&self, condition: &Arc<SizeCondition>, container: NodeId) -> Option<QueryId> {
        self.0.get(&(Arc::as_ptr(condition).addr(), container)).copied()
    }
}
