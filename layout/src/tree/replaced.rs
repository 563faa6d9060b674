//! Elements whose content is outside CSS: images, embedded documents and form controls.

use std::sync::Arc;

use boxproof_style::{Display, Element, ElementImage, Float, Length, NaturalSize, NodeId, Overflow, QuirksMode, Size};

use super::build::Builder;
use super::{BoxId, Contents, Control, Origin};

/// What gives a replaced box its natural size.
pub(crate) enum Replaced {
    /// With the natural width that `sizes` gives it, if it has one.
    Image(NaturalSize, Option<Length>),
    Control(Control, boxproof_text::Font),
}

impl Replaced {
    pub(super) fn image(size: NaturalSize) -> Replaced {
        Replaced::Image(size, None)
    }

    pub(super) fn fixed_size(width: f32, height: f32) -> NaturalSize {
        let ratio = (width > 0.0 && height > 0.0).then(|| width / height);
        NaturalSize { width: Some(width), height: Some(height), ratio }
    }
}

const NO_SIZE: NaturalSize = NaturalSize { width: None, height: None, ratio: None };

/// The side of the icon that Chromium shows for a broken image.
const BROKEN_ICON: f32 = 16.0;

impl Builder<'_> {
    /// Fills the box of a replaced element. It returns false for any other element.
    pub fn build_replaced(&mut self, id: BoxId, element: &Element) -> bool {
        let node = self.node(id).element;
        let count = |name: &str, default: u32| element.integer(name).unwrap_or(default);
        let positive = |name: &str, default: u32| Some(count(name, default)).filter(|&n| n > 0).unwrap_or(default);
        let kind = element.attribute("type").unwrap_or_default().to_ascii_lowercase();
        let (document, style) = (self.document, self.node(id).style.clone());
        let control = |control| Replaced::Control(control, document.font(&style));
        let image = || self.document.element_image(self.styles, node);
        let content = match &self.node(id).style.content {
            boxproof_style::Content::Items(items) if let [boxproof_style::ContentItem::Image(image)] = &**items => {
                self.natural_size(image)
            }
            _ => None,
        };
        let replaced = match element.tag() {
            _ if let Some(size) = content => Replaced::image(size),
            "svg" if element.is_svg() => Replaced::image(NaturalSize::of_svg_element(element)),
            "math" if !element.is_html() => {
                let line = element.line;
                self.node_mut(id).unsupported =
                    Some(format!("MathML at {}:{line} is not modelled", self.document.url).into());
                Replaced::image(Replaced::fixed_size(0.0, 0.0))
            }
            _ if !element.is_html() => return false,
            "frameset" | "marquee" => {
                let reason = format!("`<{}>` at {}:{} is not modelled", element.tag(), self.document.url, element.line);
                self.node_mut(id).unsupported = Some(reason.into());
                return false;
            }
            "img" | "input" if element.is("img") || kind == "image" => match image() {
                ElementImage::Loaded(size) => Replaced::image(size),
                ElementImage::Fluid { width, ratio } => {
                    Replaced::Image(NaturalSize { ratio: Some(ratio), ..NO_SIZE }, Some(width))
                }
                missing => return self.broken_image(id, element, matches!(missing, ElementImage::Broken)),
            },
            "canvas" => Replaced::image(Replaced::fixed_size(count("width", 300) as f32, count("height", 150) as f32)),
            "video" | "embed" | "object" => match image() {
                ElementImage::Loaded(size) => Replaced::image(size),
                _ if element.is("object") && self.falls_back(node, element) => return false,
                _ => Replaced::image(NO_SIZE),
            },
            "iframe" | "audio" | "meter" | "progress" => Replaced::image(NO_SIZE),
            "textarea" => control(Control::TextArea { columns: positive("cols", 20), rows: positive("rows", 2) }),
            "select" => {
                let rows = positive("size", if element.attribute("multiple").is_some() { 4 } else { 1 });
                control(self.select(id, rows, element.attribute("multiple").is_some()))
            }
            "input" => control(match kind.as_str() {
                "submit" | "reset" | "button" => return self.button(id, element.attribute("value"), &kind),
                _ => self.input(id, element, &kind, positive("size", 20)),
            }),
            _ => return false,
        };
        self.node_mut(id).contents = Contents::Replaced(replaced);
        self.make_atomic(id);
        true
    }

    /// Whether an `object` shows its children because it has nothing to embed.
    fn falls_back(&self, node: NodeId, element: &Element) -> bool {
        match element.attribute("data").and_then(|data| self.document.base.join(data).ok()) {
            Some(url) => self.document.bytes(&url).is_err(),
            None => {
                let dom = &self.document.dom;
                let shown = |&child: &NodeId| match dom.text(child) {
                    Some(text) => !text.trim().is_empty(),
                    None => dom.element(child).is_some_and(|child| !child.is("param")),
                };
                dom.children(node).iter().any(shown)
            }
        }
    }

    /// HTML, section 15.4.2, as Chromium has it: a box of the given size, or else an icon and the alternative text.
    fn broken_image(&mut self, id: BoxId, element: &Element, has_source: bool) -> bool {
        let (node, style) = (self.node(id).element, self.node(id).style.clone());
        let alt = element.attribute("alt").or(element.attribute("title"));
        let alt = alt.or(element.is("input").then(|| element.attribute("value").unwrap_or("Submit")));
        let quirks = self.document.dom.quirks_mode == QuirksMode::Quirks;
        let given = [&style.width, &style.height].map(|size| *size != Size::Auto);
        let sized = given == [true; 2]
            || (quirks && given != [false; 2])
            || (style.aspect_ratio.ratio.is_some() && given != [false; 2]);
        let no_text = alt.is_none_or(str::is_empty);
        if (sized && (quirks || no_text)) || (no_text && !has_source) {
            let side = if sized { BROKEN_ICON } else { 0.0 };
            self.node_mut(id).contents = Contents::Replaced(Replaced::image(Replaced::fixed_size(side, side)));
            self.make_atomic(id);
            return true;
        }
        let mut children = Vec::new();
        if alt != Some("") {
            let mut icon = style.anonymous_child(Display::Block);
            (icon.float, icon.width, icon.height) =
                (Float::Left, Size::Length(Length::Px(BROKEN_ICON)), Size::Length(Length::Px(BROKEN_ICON)));
            children.push(self.push(
                Arc::new(icon),
                Origin::Anonymous,
                node,
                Contents::Replaced(Replaced::image(NO_SIZE)),
            ));
        }
        self.text(alt.unwrap_or_default(), None, node, &style, &mut children);
        let own = Arc::make_mut(&mut self.node_mut(id).style);
        (own.overflow_x, own.overflow_y) = (Overflow::Visible, Overflow::Visible);
        own.display = if own.display.is_inline_level() { Display::InlineBlock } else { Display::FlowRoot };
        if style.display == Display::Inline {
            (own.width, own.height) = (Size::Auto, Size::Auto);
        }
        own.aspect_ratio.ratio = None;
        self.arrange(id, children);
        true
    }
}
