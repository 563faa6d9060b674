//! Boxes that no element has: text, `::before`, `::after`, `::marker` and `::first-letter`.

use std::sync::Arc;

use boxproof_style::{
    ComputedStyle, Content, ContentItem, Display, Image, Length, ListStylePosition, ListStyleType, NaturalSize, NodeId,
    Pseudo, WhiteSpaceCollapse,
};

use boxproof_text::first_letter_length;

use super::build::Builder;
use super::containers::is_white_space;
use super::{BoxId, Contents, Origin, Replaced};

/// The gap that Chromium leaves after the image of a list marker.
const MARKER_PADDING: f32 = 7.0;

impl Builder<'_> {
    pub fn text(
        &mut self,
        text: &str,
        node: Option<NodeId>,
        element: NodeId,
        style: &Arc<ComputedStyle>,
        boxes: &mut Vec<BoxId>,
    ) {
        let plain = |builder: &mut Self, text: &str, style: &Arc<ComputedStyle>| {
            builder.push(style.clone(), Origin::Text(node), element, Contents::Text(text.to_owned()))
        };
        let mut rest = text;
        if let Some(letter_style) = self.first_letter.take_if(|_| !is_white_space(text))
            && let Some(length) = first_letter_length(text)
        {
            let letter = self.push(
                letter_style.clone(),
                Origin::Pseudo(Pseudo::FirstLetter),
                element,
                Contents::Blocks(Vec::new()),
            );
            let inner = plain(self, &text[..length], &letter_style);
            self.arrange(letter, vec![inner]);
            boxes.push(letter);
            rest = &text[length..];
        }
        if !rest.is_empty() {
            boxes.push(plain(self, rest, style));
        }
    }

    pub fn pseudo_element(&mut self, element: NodeId, pseudo: Pseudo, boxes: &mut Vec<BoxId>) {
        let Some(style) = self.styles.pseudo(element, pseudo).filter(|style| style.display != Display::None) else {
            return;
        };
        let Content::Items(items) = &style.content else { return };
        self.counters.update(style, None);
        if style.display == Display::Contents {
            self.note_boxless(element, Some(pseudo), style);
            return self.content(items, element, style, boxes);
        }
        let id = self.push(style.clone(), Origin::Pseudo(pseudo), element, Contents::Blocks(Vec::new()));
        self.container(id, |builder, children| builder.content(items, element, style, children));
        self.note_unsupported(id);
        boxes.push(id);
    }

    fn content(&mut self, items: &[ContentItem], element: NodeId, style: &Arc<ComputedStyle>, boxes: &mut Vec<BoxId>) {
        let mut text = String::new();
        for item in items {
            match item {
                ContentItem::Text(part) => text += part,
                ContentItem::Counter { name, separator, style } => {
                    let values = self.counters.values(name);
                    let shown = if separator.is_some() { &values[..] } else { &values[values.len() - 1..] };
                    let parts: Vec<_> = shown.iter().map(|&value| style.format(value)).collect();
                    text += &parts.join(separator.as_deref().unwrap_or_default());
                }
                ContentItem::OpenQuote | ContentItem::NoOpenQuote => {
                    if *item == ContentItem::OpenQuote {
                        text += self.quotes(style, element).0;
                    }
                    self.quote_depth += 1;
                }
                ContentItem::CloseQuote | ContentItem::NoCloseQuote if self.quote_depth > 0 => {
                    self.quote_depth -= 1;
                    if *item == ContentItem::CloseQuote {
                        text += self.quotes(style, element).1;
                    }
                }
                ContentItem::CloseQuote | ContentItem::NoCloseQuote => {}
                ContentItem::Image(image) => {
                    self.text(&std::mem::take(&mut text), None, element, style, boxes);
                    let size = self.natural_size(image).unwrap_or(Replaced::fixed_size(0.0, 0.0));
                    boxes.push(self.image(size, element, style, 0.0));
                }
            }
        }
        self.text(&text, None, element, style, boxes);
    }

    /// The marks that open and close a quotation at the current depth.
    fn quotes<'s>(&self, style: &'s ComputedStyle, element: NodeId) -> (&'s str, &'s str) {
        if let Some(pairs) = &style.quotes {
            return pairs.get(self.quote_depth).or(pairs.last()).map_or(("", ""), |(open, close)| (open, close));
        }
        let language = self.document.dom.language(element).to_ascii_lowercase();
        let (outer, inner) = match language.split('-').next().unwrap_or_default() {
            "de" | "cs" | "sk" | "sl" | "et" | "is" => (("„", "“"), ("‚", "‘")),
            "fr" => (("«", "»"), ("«", "»")),
            "ru" | "uk" | "be" => (("«", "»"), ("„", "“")),
            "it" | "el" | "ca" => (("«", "»"), ("“", "”")),
            "pl" | "ro" => (("„", "”"), ("«", "»")),
            "sv" | "fi" | "he" => (("”", "”"), ("’", "’")),
            "ja" => (("「", "」"), ("『", "』")),
            _ => (("“", "”"), ("‘", "’")),
        };
        if self.quote_depth == 0 { outer } else { inner }
    }

    pub fn natural_size(&self, image: &Image) -> Option<NaturalSize> {
        match image {
            Image::Url(url) => self.document.image_size(url),
            Image::Gradient(_) | Image::Other => Some(NaturalSize { width: None, height: None, ratio: None }),
            Image::None => None,
        }
    }

    fn image(&mut self, size: NaturalSize, element: NodeId, parent: &ComputedStyle, gap: f32) -> BoxId {
        let mut style = parent.anonymous_child(Display::InlineBlock);
        let end = if style.direction == boxproof_style::Direction::Ltr {
            &mut style.margin.right
        } else {
            &mut style.margin.left
        };
        *end = Some(Length::Px(gap));
        self.push(Arc::new(style), Origin::Anonymous, element, Contents::Replaced(Replaced::image(size)))
    }

    /// A `details` element without a `summary` shows one of the browser's.
    pub fn default_summary(&mut self, element: NodeId, parent: &ComputedStyle, boxes: &mut Vec<BoxId>) {
        let dom = &self.document.dom;
        if dom.is(element, "details") && !dom.children(element).iter().any(|&child| dom.is(child, "summary")) {
            let mut style = parent.anonymous_child(Display::ListItem);
            (style.list_style_type, style.list_style_position) =
                (ListStyleType::DisclosureClosed, ListStylePosition::Inside);
            let style = Arc::new(style);
            let summary = self.push(style.clone(), Origin::Anonymous, element, Contents::Blocks(Vec::new()));
            self.container(summary, |builder, children| builder.text("Details", None, element, &style, children));
            boxes.push(summary);
        }
    }

    /// Makes the marker of a list item: an inline box among `children`, or a box that hangs outside.
    pub fn marker(&mut self, item: BoxId, children: &mut Vec<BoxId>) {
        let (element, own) = (self.node(item).element, self.node(item).origin == Origin::Element);
        let list = self.node(item).style.clone();
        let outside = list.list_style_position == ListStylePosition::Outside;
        let declared = self.styles.pseudo(element, Pseudo::Marker).filter(|_| own);
        let image = self.natural_size(&list.list_style_image);
        let content = declared.map_or(&Content::Normal, |style| &style.content);
        if *content == Content::None
            || (*content == Content::Normal && image.is_none() && list.list_style_type == ListStyleType::None)
        {
            return;
        }
        let mut style = declared.map_or(&list, |style| style).anonymous_child(Display::Inline);
        style.unicode_bidi = boxproof_style::UnicodeBidi::Isolate;
        style.text_transform = boxproof_style::TextTransform::None;
        if outside {
            (style.display, style.text_indent) = (Display::InlineBlock, Length::ZERO);
            style.white_space_collapse = WhiteSpaceCollapse::Preserve;
            style.text_wrap_mode = boxproof_style::TextWrapMode::Nowrap;
        }
        let style = Arc::new(style);
        let marker = self.push(style.clone(), Origin::Pseudo(Pseudo::Marker), element, Contents::Blocks(Vec::new()));
        let letter = self.first_letter.take();
        let mut inner = Vec::new();
        match (content, image, &list.list_style_type) {
            (Content::Items(items), ..) => self.content(items, element, &style, &mut inner),
            (_, Some(size), _) => inner.push(self.image(size, element, &style, MARKER_PADDING)),
            (_, _, ListStyleType::Disc | ListStyleType::Circle | ListStyleType::Square)
            | (_, _, ListStyleType::DisclosureOpen | ListStyleType::DisclosureClosed) => {
                inner.push(self.push(style.clone(), Origin::Anonymous, element, Contents::Bullet));
            }
            (_, _, kind) => {
                let text = kind.marker_text(self.counters.list_item());
                self.text(&text, None, element, &style, &mut inner);
            }
        }
        self.first_letter = letter;
        self.arrange(marker, inner);
        if outside {
            self.adopt(item, &[marker]);
            self.node_mut(item).marker = Some(marker);
        } else {
            children.push(marker);
        }
    }
}
