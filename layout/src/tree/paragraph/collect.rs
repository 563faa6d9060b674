//! Gathers a paragraph's items and collapses its white space (CSS Text 3, section 4.1).

use boxproof_style::{TextWrapMode, UnicodeBidi, WhiteSpaceCollapse};

use super::{Item, ItemKind, Paragraph, Token};
use crate::tree::build::Builder;
use crate::tree::{BoxId, Contents};

struct Collector<'p, 'b> {
    paragraph: &'p mut Paragraph,
    builder: &'b Builder<'b>,
    parents: Vec<BoxId>,
    /// The item that ends in a collapsible space with nothing but inline edges after it.
    last_space: Option<usize>,
    at_line_start: bool,
}

impl Paragraph {
    pub(super) fn collect(&mut self, builder: &Builder, container: BoxId, tokens: &[Token]) {
        let mut collector =
            Collector { paragraph: self, builder, parents: vec![container], last_space: None, at_line_start: true };
        tokens.iter().for_each(|&token| collector.token(token));
        collector.drop_last_space();
        self.items.retain(|item| item.kind != ItemKind::Text || !item.bytes.is_empty());
        self.has_content |= self.items.iter().any(|item| item.has_edge(&builder.node(item.source).style));
    }
}

impl Collector<'_, '_> {
    fn token(&mut self, token: Token) {
        match token {
            Token::Open(id, edge) => {
                self.parents.push(id);
                self.push(ItemKind::Open(edge), id, "");
            }
            Token::Close(id, edge) => {
                self.push(ItemKind::Close(edge), id, "");
                self.parents.pop();
            }
            Token::Leaf(id) | Token::Block(id) => {
                let node = self.builder.node(id);
                match &node.contents {
                    Contents::Text(text) => self.text(id, text),
                    Contents::LineBreak => self.line_break(id),
                    Contents::WordBreak => self.push(ItemKind::WordBreak, id, ""),
                    Contents::Bullet => {
                        self.solid(ItemKind::Bullet, id, "\u{fffc}");
                        // Its gap stands for a space, into which those after it collapse.
                        self.at_line_start = true;
                    }
                    _ if node.is_absolute() => self.push(ItemKind::Absolute, id, ""),
                    _ if node.is_floating() => self.push(ItemKind::Float, id, ""),
                    _ => self.solid(ItemKind::Atomic, id, "\u{fffc}"),
                }
            }
        }
    }

    fn push(&mut self, kind: ItemKind, source: BoxId, text: &str) {
        let start = self.paragraph.text.len();
        self.paragraph.text += text;
        self.paragraph.items.push(Item {
            kind,
            source,
            parent: self.parents[self.parents.len() - 1],
            font: self.builder.font(&self.builder.node(source).style),
            bytes: start..start + text.len(),
            units: 0..0,
            wraps: self.builder.node(self.parents[self.parents.len() - 1]).style.text_wrap_mode == TextWrapMode::Wrap,
            embeds: matches!(kind, ItemKind::Open(_) | ItemKind::Close(_))
                && self.builder.node(source).style.unicode_bidi != UnicodeBidi::Normal,
            level: 0,
            outer_level: None,
            fallbacks: Vec::new(),
        });
    }

    fn solid(&mut self, kind: ItemKind, source: BoxId, text: &str) {
        self.push(kind, source, text);
        (self.last_space, self.at_line_start, self.paragraph.has_content) = (None, false, true);
    }

    fn line_break(&mut self, source: BoxId) {
        self.drop_last_space();
        self.solid(ItemKind::LineBreak, source, "\n");
        self.at_line_start = true;
    }

    fn drop_last_space(&mut self) {
        let Some(index) = self.last_space.take() else { return };
        self.paragraph.text.pop();
        let end = self.paragraph.text.len();
        self.paragraph.items[index].bytes.end = end;
        self.paragraph.items[index + 1..].iter_mut().for_each(|item| item.bytes = end..end);
    }

    /// Adds to the last item if that is text of the same node, and returns its index.
    fn append(&mut self, source: BoxId, text: &str) -> usize {
        match self.paragraph.items.last_mut() {
            Some(last) if last.kind == ItemKind::Text && last.source == source => {
                self.paragraph.text += text;
                last.bytes.end += text.len();
            }
            _ => self.push(ItemKind::Text, source, text),
        }
        self.paragraph.items.len() - 1
    }

    fn text(&mut self, source: BoxId, text: &str) {
        let style = &self.builder.node(source).style;
        let text = style.transform_text(text, self.paragraph.text.chars().next_back());
        let collapse = style.white_space_collapse;
        let collapses = matches!(collapse, WhiteSpaceCollapse::Collapse | WhiteSpaceCollapse::PreserveBreaks);
        let mut rest = &*text;
        while !rest.is_empty() {
            let word = rest.bytes().position(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r')).unwrap_or(rest.len());
            let (piece, after) = rest.split_at(word.max(1));
            rest = after;
            match piece {
                "\n" if collapse != WhiteSpaceCollapse::Collapse => self.line_break(source),
                " " | "\t" | "\n" | "\r" if collapses => self.space(source, style.text_wrap_mode),
                "\t" => self.solid(ItemKind::Tab, source, piece),
                "\r" => {}
                _ => {
                    self.append(source, piece);
                    (self.last_space, self.at_line_start, self.paragraph.has_content) = (None, false, true);
                }
            }
        }
    }

    fn space(&mut self, source: BoxId, wrap: TextWrapMode) {
        match self.last_space {
            None if self.at_line_start => {}
            None => self.last_space = Some(self.append(source, " ")),
            // A space that collapses into one where lines cannot break leaves its own opportunity behind.
            Some(earlier) => {
                let items = &self.paragraph.items;
                let is_stuck = self.builder.node(items[earlier].source).style.text_wrap_mode == TextWrapMode::Nowrap;
                if wrap == TextWrapMode::Wrap && is_stuck && items[items.len() - 1].kind != ItemKind::WordBreak {
                    self.push(ItemKind::WordBreak, source, "");
                }
            }
        }
    }
}
