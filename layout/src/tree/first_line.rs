//! `::first-line` (CSS Pseudo-Elements 4, section 2.1).
//!
//! If it changes how text is measured, the paragraph is prepared a second time in the first line's style, in boxes
//! of its own. Layout takes the first line from that twin, and the others from the paragraph itself.

use std::sync::Arc;

use boxproof_style::{ComputedStyle, Pseudo};
use rustc_hash::FxHashMap;

use super::build::Builder;
use super::paragraph::{Paragraph, Token};
use super::{BoxId, Contents};

/// The style of a box on the first line: what it has in common with the `block`, it takes from the `line`.
fn restyled(own: &ComputedStyle, block: &ComputedStyle, line: &ComputedStyle) -> ComputedStyle {
    let mut style = own.clone();
    macro_rules! inherit {
        ($($field:ident),+) => {$(
            if own.$field == block.$field {
                style.$field = line.$field.clone();
            }
        )+};
    }
    inherit!(font_size, font_family, font_weight, font_style, font_stretch, font_variant_caps, line_height);
    inherit!(letter_spacing, word_spacing, text_transform, color);
    // A size in em follows the first line's.
    if let (Some(outer), Some(first), Some(inner)) =
        (block.font_size.as_linear(), line.font_size.as_linear(), own.font_size.as_linear())
        && inner != outer
        && inner.font * outer.font != 0.0
    {
        style.font_size = boxproof_style::Length::from(first) * (inner.font / outer.font);
    }
    style
}

impl Builder<'_> {
    /// Gives the paragraph that holds the first line of a block container its twin, if the page asks for one.
    pub fn style_first_line(&mut self, id: BoxId) {
        let node = self.node(id);
        let Some(line) = node.own_element().and_then(|element| self.styles.pseudo(element, Pseudo::FirstLine)) else {
            return;
        };
        let (block, line) = (node.style.clone(), line.clone());
        let first_child = |&id: &BoxId| match &self.node(id).contents {
            Contents::Blocks(children) => children.iter().copied().find(|&child| self.node(child).is_in_flow()),
            _ => None,
        };
        let holder = std::iter::successors(Some(id), first_child).last().unwrap_or(id);
        let Contents::Paragraph(paragraph) = &self.node(holder).contents else { return };
        if restyled(&block, &block, &line) == *block || paragraph.first_line.is_some() {
            return;
        }
        let (tokens, indented) = (paragraph.tokens.clone(), paragraph.indented);
        let mut twins = FxHashMap::default();
        let mut twin = |builder: &mut Self, id: BoxId| {
            let node = builder.node(id);
            let contents = match &node.contents {
                Contents::Text(text) => Contents::Text(text.clone()),
                Contents::Inline(_) => Contents::Inline(Vec::new()),
                _ if id == holder => Contents::Blocks(Vec::new()),
                _ => return id,
            };
            if let Some(&twin) = twins.get(&id) {
                return twin;
            }
            let (order, parent) = (node.order, node.parent.map(|parent| twins.get(&parent).copied().unwrap_or(parent)));
            let twin =
                builder.push(Arc::new(restyled(&node.style, &block, &line)), node.origin, node.element, contents);
            (builder.node_mut(twin).order, builder.node_mut(twin).parent) = (order, parent);
            twins.insert(id, twin);
            twin
        };
        let container = twin(self, holder);
        let token = |token| match token {
            Token::Open(id, edge) => Token::Open(twin(self, id), edge),
            Token::Close(id, edge) => Token::Close(twin(self, id), edge),
            Token::Leaf(id) | Token::Block(id) => Token::Leaf(twin(self, id)),
        };
        let tokens: Vec<_> = tokens.into_iter().map(token).collect();
        self.node_mut(container).contents =
            Contents::Paragraph(Box::new(Paragraph::new(self, container, tokens, indented)));
        if let Contents::Paragraph(paragraph) = &mut self.node_mut(holder).contents {
            paragraph.first_line = Some(container);
        }
    }
}
