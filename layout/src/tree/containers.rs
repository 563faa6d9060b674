//! Arranges the children of a box as its formatting context needs them, adding anonymous boxes (CSS 2.1, 9.2).

use boxproof_style::{Display, Overflow, VerticalAlign, WhiteSpaceCollapse};

use super::build::Builder;
use super::paragraph::{Paragraph, Token};
use super::{BoxId, Contents, Origin, Role};

impl Builder<'_> {
    pub fn arrange(&mut self, id: BoxId, mut children: Vec<BoxId>) {
        use Display::{Flex, Grid, Inline, InlineFlex, InlineGrid, InlineTable, Table, TableColumn, TableColumnGroup};
        use Display::{TableFooterGroup, TableHeaderGroup, TableRow, TableRowGroup};
        let display = self.node(id).style.display;
        self.adopt(id, &children);
        let contents = match display {
            Table | InlineTable => Contents::Table(Box::new(self.table(id, children))),
            TableRowGroup | TableHeaderGroup | TableFooterGroup | TableRow | TableColumnGroup | TableColumn => {
                Contents::TablePart(self.table_part(id, children))
            }
            Flex | InlineFlex => Contents::Flex(self.items(id, children)),
            Display::WebkitBox | Display::WebkitInlineBox if self.node(id).line_clamp().is_none() => {
                Contents::Flex(self.items(id, children))
            }
            Grid | InlineGrid => Contents::Grid(self.items(id, children)),
            Inline => Contents::Inline(self.wrap_stray_table_parts(id, children)),
            _ => {
                children = self.wrap_stray_table_parts(id, children);
                self.block_container(id, &children)
            }
        };
        let culling = if let Contents::Inline(children) = &contents { self.culling(id, children) } else { None };
        let node = self.node_mut(id);
        node.culling = culling;
        let (x, y) = (node.style.overflow_x, node.style.overflow_y);
        let clip_only = |overflow| if overflow == Overflow::Hidden { Overflow::Clip } else { Overflow::Visible };
        node.overflow = match contents {
            Contents::Inline(_) | Contents::TablePart(_) => node.overflow,
            Contents::Table(_) => (clip_only(x), clip_only(y)),
            _ => (x, y),
        };
        node.contents = contents;
    }

    /// Whether the box is text that collapses to nothing between blocks.
    pub fn is_collapsible(&self, id: BoxId) -> bool {
        let node = self.node(id);
        let Contents::Text(text) = &node.contents else { return false };
        match node.style.white_space_collapse {
            WhiteSpaceCollapse::Collapse => is_white_space(text),
            WhiteSpaceCollapse::PreserveBreaks => is_white_space(text) && !text.contains('\n'),
            WhiteSpaceCollapse::Preserve | WhiteSpaceCollapse::BreakSpaces => text.is_empty(),
        }
    }

    /// Whether the box is text of nothing but white space, whatever `white-space` says.
    pub fn is_blank(&self, id: BoxId) -> bool {
        matches!(&self.node(id).contents, Contents::Text(text) if is_white_space(text))
    }

    /// The items of a flex or grid container, in order-modified document order. Runs of text become blocks.
    fn items(&mut self, container: BoxId, children: Vec<BoxId>) -> Vec<BoxId> {
        let inline: Vec<_> = children.iter().map(|&child| (child, self.node(child).is_inline_level())).collect();
        let mut items = Vec::new();
        for run in inline.chunk_by(|a, b| a.1 && b.1) {
            if !run[0].1 {
                items.push(run[0].0);
            } else if !run.iter().all(|&(child, _)| self.is_blank(child)) {
                let block = self.anonymous(container, Display::Block, run[0].0);
                self.arrange(block, run.iter().map(|&(child, _)| child).collect());
                items.push(block);
            }
        }
        for &item in &items {
            self.node_mut(item).is_item = !self.node(item).is_absolute();
        }
        let is_legacy = matches!(self.node(container).style.display, Display::WebkitBox | Display::WebkitInlineBox);
        items.sort_by_key(|&item| match self.node(item) {
            node if node.is_absolute() => 0,
            node if is_legacy => i64::from(node.style.box_ordinal_group) - 1,
            node => node.style.order.into(),
        });
        items
    }

    fn tokenize(&self, children: &[BoxId], tokens: &mut Vec<Token>) {
        for &child in children {
            let node = self.node(child);
            match &node.contents {
                Contents::Inline(inner) => {
                    tokens.push(Token::Open(child, true));
                    self.tokenize(inner, tokens);
                    tokens.push(Token::Close(child, true));
                }
                _ if node.is_inline_level() || !node.is_in_flow() => tokens.push(Token::Leaf(child)),
                _ => tokens.push(Token::Block(child)),
            }
        }
    }

    /// Whether a run of tokens needs no line: it has only collapsible white space and boxes out of flow.
    fn needs_no_line(&self, run: &[Token]) -> bool {
        run.iter().all(|token| match *token {
            // A box out of flow inside an inline box still moves with that, and may have it as its containing block.
            Token::Leaf(id) => {
                self.is_collapsible(id) || (!self.node(id).is_in_flow() && !matches!(run[0], Token::Open(..)))
            }
            Token::Open(_, real) | Token::Close(_, real) => !real,
            Token::Block(_) => false,
        })
    }

    fn out_of_flow(&self, run: &[Token]) -> Vec<BoxId> {
        let leaf = |token: &Token| if let Token::Leaf(id) = *token { Some(id) } else { None };
        run.iter().filter_map(leaf).filter(|&id| !self.node(id).is_in_flow()).collect()
    }

    fn block_container(&mut self, id: BoxId, children: &[BoxId]) -> Contents {
        let mut tokens = Vec::new();
        self.tokenize(children, &mut tokens);
        if self.node(id).role == Role::Fieldset {
            self.find_legend(children);
        }
        if self.needs_no_line(&tokens) {
            return Contents::Blocks(self.out_of_flow(&tokens));
        }
        if !tokens.iter().any(|token| matches!(token, Token::Block(_))) {
            return self.paragraph(id, &tokens, true);
        }
        // A block inside inline boxes cuts them: they close before it and open again after it, without their edges.
        let (mut blocks, mut run, mut open) = (Vec::new(), Vec::new(), Vec::new());
        for token in tokens {
            let Token::Block(block) = token else {
                match token {
                    Token::Open(inline, _) => open.push(inline),
                    Token::Close(..) => drop(open.pop()),
                    _ => {}
                }
                run.push(token);
                continue;
            };
            run.extend(open.iter().rev().map(|&inline| Token::Close(inline, false)));
            self.flush(id, &run, &mut blocks);
            run = open.iter().map(|&inline| Token::Open(inline, false)).collect();
            if open.is_empty() {
                blocks.push(block);
                continue;
            }
            if blocks.last().is_none_or(|&last| self.node(last).splits != open) {
                let wrapper = self.anonymous(id, Display::Block, block);
                self.node_mut(wrapper).splits = open.clone();
                if open.iter().any(|&inline| self.node(inline).style.vertical_align != VerticalAlign::Baseline) {
                    let fonts = std::iter::once(&wrapper).chain(&open).map(|&id| self.font(&self.node(id).style));
                    self.node_mut(wrapper).split_fonts = fonts.collect();
                }
                self.node_mut(wrapper).unsupported =
                    open.iter().find_map(|&inline| self.node(inline).unsupported.clone());
                blocks.push(wrapper);
            }
            if let Contents::Blocks(inner) = &mut self.node_mut(blocks[blocks.len() - 1]).contents {
                inner.push(block);
            }
        }
        self.flush(id, &run, &mut blocks);
        Contents::Blocks(blocks)
    }

    fn flush(&mut self, container: BoxId, run: &[Token], blocks: &mut Vec<BoxId>) {
        if self.needs_no_line(run) {
            blocks.extend(self.out_of_flow(run));
        } else {
            let (Token::Open(first, _) | Token::Close(first, _) | Token::Leaf(first) | Token::Block(first)) = run[0];
            let block = self.anonymous(container, Display::Block, first);
            // In Chromium, a block inside an inline box is a line, and an empty line does not use the indent up.
            let is_no_line = |&id: &BoxId| {
                !self.node(id).is_in_flow() || (self.node(id).origin == Origin::Anonymous && self.is_flat(id))
            };
            let is_first = blocks.iter().all(is_no_line);
            self.node_mut(block).contents = self.paragraph(block, run, is_first);
            blocks.push(block);
        }
    }

    /// Whether a box takes no height in the flow around it.
    fn is_flat(&self, id: BoxId) -> bool {
        let (node, style) = (self.node(id), &self.node(id).style);
        let edges = [&style.padding.top, &style.padding.bottom, &style.border_width.top, &style.border_width.bottom];
        let heights = [&style.height, &style.min_height].into_iter().filter_map(|size| size.length());
        let is_bare =
            !node.is_independent() && node.marker.is_none() && heights.chain(edges).all(|length| length.is_zero());
        match &node.contents {
            _ if !node.is_in_flow() => true,
            Contents::Blocks(children) => is_bare && children.iter().all(|&child| self.is_flat(child)),
            Contents::Paragraph(paragraph) => is_bare && !paragraph.has_content,
            _ => false,
        }
    }

    fn paragraph(&mut self, container: BoxId, tokens: &[Token], indented: bool) -> Contents {
        let paragraph = Paragraph::new(self, container, tokens.to_vec(), indented);
        // What is not modelled about an inline box or a line's breaks puts the whole paragraph in doubt.
        let inline = |token: &Token| if let Token::Open(id, _) = *token { Some(id) } else { None };
        let doubt = tokens.iter().filter_map(inline).find_map(|id| self.node(id).unsupported.clone());
        self.doubt(container, doubt);
        Contents::Paragraph(Box::new(paragraph))
    }

    fn find_legend(&mut self, children: &[BoxId]) {
        let is_legend = |&id: &BoxId| {
            let node = self.node(id);
            let element = node.own_element().and_then(|element| self.document.dom.element(element));
            node.is_in_flow() && !node.is_inline_level() && element.is_some_and(|element| element.is("legend"))
        };
        if let Some(legend) = children.iter().copied().find(is_legend) {
            self.node_mut(legend).role = Role::Legend;
        }
    }
}

pub(super) fn is_white_space(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'))
}
