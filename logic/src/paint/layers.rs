//! What one box paints: its background colour, its background images and its replaced content.

use boxproof_layout::style::{
    BackgroundAttachment, BackgroundBox, BackgroundSize, ComputedStyle, Image, Length, List, ObjectFit, Repeat,
};
use boxproof_layout::{BoxId, Rect};
use boxproof_solver::Real;
use smallvec::SmallVec;

use super::shade::Shade;
use crate::language::formula::Edge;
use crate::scene::{Area, Instance, Scene, Span, Stage, generated_opacity, has_background};

/// Elements that show something other than a plain box. Form controls do not.
const PICTURES: &[&str] = &["img", "video", "canvas", "svg", "iframe", "object", "embed"];

/// One thing that a box paints.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Coat {
    Colour,
    /// One of its background images.
    Image(usize),
    Picture,
}

fn nth<T>(list: &List<T>, index: usize) -> &T {
    &list[index % list.len()]
}

impl Stage<'_> {
    /// Whether the box's background colour hides what is under it.
    pub fn is_opaque(&self, id: BoxId) -> bool {
        let node = &self.tree[id];
        self.coats(id).contains(&Coat::Colour)
            && self.shade(id, Coat::Colour).opaque
            && self.marks.opacity(node.element) >= 1.0
    }

    /// The coats of a box, lowest first.
    pub(super) fn coats(&self, id: BoxId) -> SmallVec<[Coat; 2]> {
        let (node, mut coats) = (&self.tree[id], SmallVec::new());
        if !self.marks.is_painted(&self.tree, node) {
            return coats;
        }
        if has_background(node) && !node.style.background_clip.contains(&BackgroundBox::Text) {
            coats.extend((node.style.background_color.alpha > 0.0).then_some(Coat::Colour));
            let images = node.style.background_image.iter().enumerate().rev();
            coats.extend(images.filter(|(_, image)| **image != Image::None).map(|(index, _)| Coat::Image(index)));
        }
        let is_picture = |element| self.document.dom.element(element).is_some_and(|it| PICTURES.contains(&it.tag()));
        coats.extend((node.is_replaced() && node.own_element().is_none_or(is_picture)).then_some(Coat::Picture));
        coats
    }

    /// The colours of a coat, with the opacity of a pseudo-element but not that of elements.
    pub(super) fn shade(&self, id: BoxId, coat: Coat) -> Shade {
        let (node, style) = (&self.tree[id], &self.tree[id].style);
        let shade = match coat {
            _ if style.has_filter || style.blends => Shade::UNKNOWN,
            Coat::Colour => style.background_color.into(),
            Coat::Image(index) => match &style.background_image[index] {
                Image::Url(url) => self.images.shade(self.document, url),
                Image::Gradient(stops) => {
                    stops.iter().map(|&stop| Shade::from(stop)).reduce(Shade::union).unwrap_or(Shade::UNKNOWN)
                }
                Image::None | Image::Other => Shade::UNKNOWN,
            },
            Coat::Picture => {
                let image = node.own_element().filter(|&element| self.document.dom.is(element, "img"));
                let url = image.and_then(|element| self.document.element_image_url(&self.tree.styles, element));
                url.map_or(Shade::UNKNOWN, |url| self.images.shade(self.document, &url))
            }
        };
        let is_cut_out = style.has_mask || style.clip_path != boxproof_layout::style::ClipPath::None;
        if is_cut_out { shade.union(Shade::CLEAR) } else { shade }.faded(generated_opacity(&self.tree, node))
    }

    /// The box whose background is that of the canvas (CSS Backgrounds 3, section 2.11).
    pub(super) fn canvas(&self) -> Option<BoxId> {
        let (dom, tree) = (&self.document.dom, &self.tree);
        let body = dom.children(dom.root()).iter().copied().find(|&child| dom.is(child, "body"));
        let boxes = [Some(dom.root()), body]
            .map(|element| element.and_then(|_| tree.ids().find(|&id| tree[id].own_element() == element)));
        boxes.into_iter().flatten().find(|&id| has_background(&tree[id]))
    }
}

impl<'t> Scene<'_, 't> {
    /// The part of its box that a coat keeps to, and whether it is known to fill that part.
    /// `frame` is the box that images are placed in, where its geometry is known.
    pub(super) fn placement(&self, id: BoxId, coat: Coat, frame: Option<&Instance<'t>>) -> (Area<'t>, bool) {
        let style = &self.stage.tree[id].style;
        let index = match coat {
            Coat::Colour => return (Area::ALL, true),
            Coat::Picture => return (Area::ALL, matches!(style.object_fit, ObjectFit::Fill | ObjectFit::Cover)),
            Coat::Image(index) => index,
        };
        let repeats = *nth(&style.background_repeat, index);
        let tiles = [repeats.0, repeats.1].map(|repeat| matches!(repeat, Repeat::Repeat | Repeat::Round));
        if tiles == [true; 2] || *nth(&style.background_size, index) == BackgroundSize::Cover {
            return (Area::ALL, true);
        }
        let is_placed = *nth(&style.background_attachment, index) == BackgroundAttachment::Scroll
            && repeats.0 != Repeat::Space
            && repeats.1 != Repeat::Space;
        let edge = match nth(&style.background_origin, index) {
            BackgroundBox::BorderBox => Edge::Border,
            BackgroundBox::ContentBox => Edge::Content,
            _ => Edge::Padding,
        };
        let room = frame.filter(|_| is_placed).map(|frame| self.nominal_rect(frame, edge));
        let Some((room, size)) = room.and_then(|room| Some((room, self.tile_size(style, index, room)?))) else {
            return (Area::ALL, false);
        };
        let span = |axis: usize, start: Real<'t>, extent: Real<'t>, position: &List<Length>| {
            let start = start + self.rendering.lengths().resolve(nth(position, index), extent - size[axis]);
            if tiles[axis] { Span::ALL } else { Span::new(start, start + size[axis]) }
        };
        let x = span(0, room.left, room.width(), &style.background_position_x);
        (Area { x, y: span(1, room.top, room.height(), &style.background_position_y) }, true)
    }

    fn tile_size(&self, style: &ComputedStyle, index: usize, room: Rect<'t>) -> Option<[Real<'t>; 2]> {
        let lengths = self.rendering.lengths();
        let BackgroundSize::Explicit(width, height) = nth(&style.background_size, index) else { return None };
        let given = [(width, room.width()), (height, room.height())]
            .map(|(side, basis)| Some(lengths.resolve(side.as_ref()?, basis)));
        match (given, &style.background_image[index]) {
            ([Some(width), Some(height)], _) => Some([width, height]),
            ([width, height], Image::Gradient(_)) => {
                Some([width.unwrap_or(room.width()), height.unwrap_or(room.height())])
            }
            ([None, None], Image::Url(url)) => {
                let natural = self.stage.document.image_size(url)?;
                Some([natural.width?, natural.height?].map(|side| lengths.px(side.into())))
            }
            _ => None,
        }
    }
}
