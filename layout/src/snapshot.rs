//! One rendering as plain numbers: what `getBoundingClientRect()` would say, and what a picture of the page needs.

use std::sync::Arc;

use boxproof_solver::{Point, Real};
use boxproof_style::{ComputedStyle, Document, NodeId, Variation};

use crate::cells::{MediaCell, interval};
use crate::fragment::{Fragment, Kind, Offset};
use crate::rendering::{Arena, Rendering};
use crate::tree::{BoxId, BoxTree, Contents};

/// One window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The width in pixels, scrollbar included.
    pub width: f64,
    /// The height in pixels.
    pub height: f64,
    /// The browser's default font size.
    pub font_size: u32,
    /// The width of the scrollbar that a page taller than the window gets.
    pub scrollbar: u32,
}

impl Default for View {
    fn default() -> View {
        View { width: 800.0, height: 600.0, font_size: 16, scrollbar: 0 }
    }
}

/// What a [`SnapshotBox`] is.
#[derive(Clone, Debug, PartialEq)]
pub enum SnapshotKind {
    /// The window.
    Window,
    /// A box that is one rectangle.
    Block,
    /// An image or a form control.
    Replaced,
    /// A line box.
    Line,
    /// The part of an inline box on one line.
    Inline,
    /// The part of a text node on one line.
    Text {
        /// What it says.
        characters: String,
        /// The font size.
        font_size: f64,
        /// The y of its baseline.
        baseline: f64,
    },
}

/// One fragment, in page coordinates.
#[derive(Clone)]
pub struct SnapshotBox {
    /// What it is.
    pub kind: SnapshotKind,
    /// The box that it belongs to.
    pub source: BoxId,
    /// Its own element, or else the nearest one around it.
    pub element: NodeId,
    /// Its style.
    pub style: Arc<ComputedStyle>,
    /// The index of the fragment that it is placed in.
    pub parent: Option<usize>,
    /// The border box: x, y, width and height.
    pub rect: [f64; 4],
    /// The border widths: top, right, bottom and left.
    pub border: [f64; 4],
}

/// A page in one window. Where layout does not model something, it has the best guess.
pub struct Snapshot {
    /// The tree that was laid out.
    pub tree: Arc<BoxTree>,
    /// Every fragment, parents first.
    pub boxes: Vec<SnapshotBox>,
    /// The x, y, width and height of each element, in document order, or `None` if it has no box.
    pub elements: Vec<Option<[f64; 4]>>,
    /// What layout did not model.
    pub unsupported: Vec<Arc<str>>,
}

impl Snapshot {
    /// Lays `document` out in one window.
    pub fn new(document: &Document, view: View) -> Snapshot {
        Snapshot::varied(document, view, &[])
    }

    /// The same, with variations that have one value each.
    pub fn varied(document: &Document, view: View, variations: &[Variation]) -> Snapshot {
        let [width, height] = [view.width, view.height].map(|side| interval(&(side..=side)));
        let point = MediaCell { variations: variations.into(), ..MediaCell::new(width, height, view.font_size) };
        let (cells, arena) = (point.cut(document, &[view.scrollbar], &Default::default()), Arena::default());
        let (window, _) = point.declare(&arena);
        let tree = |cell: &MediaCell| Arc::new(cell.tree(document));
        let found = cells.iter().map(tree).find_map(|tree| {
            let renderings = Rendering::with_scrollbars(&tree, &arena, window, &[view.scrollbar]);
            let (_, rendering) = renderings.iter().rfind(|(when, _)| when.surely().is_true()).or(renderings.first())?;
            Some(Snapshot::of(document, tree.clone(), rendering, &Point::default()))
        });
        found.unwrap_or_else(|| {
            let tree = tree(&cells[0]);
            Snapshot::of(document, tree.clone(), &Rendering::new(&tree, &arena, window), &Point::default())
        })
    }

    /// A rendering of `tree` with its variables at `point`.
    pub fn of(document: &Document, tree: Arc<BoxTree>, rendering: &Rendering, point: &Point) -> Snapshot {
        let boxes = flatten(rendering, point);
        let mut rects: Vec<Option<[f64; 4]>> = vec![None; document.dom.node_count()];
        for found in boxes.iter().filter(|found| !matches!(found.kind, SnapshotKind::Line | SnapshotKind::Window)) {
            let node = &tree[found.source];
            if rendering.context.is_culled(found.source) {
                continue;
            }
            let parents = std::iter::successors(found.parent, |&parent| boxes[parent].parent);
            let culled =
                parents.map(|parent| boxes[parent].source).take_while(|&parent| rendering.context.is_culled(parent));
            let around = node.splits.iter().copied().chain(culled).filter_map(|inline| tree[inline].own_element());
            for element in node.own_element().into_iter().chain(around) {
                let rect = &mut rects[element.index()];
                *rect = Some(rect.map_or(found.rect, |so_far| bounding(so_far, found.rect)));
            }
        }
        let elements = document.dom.elements().iter().map(|element| rects[element.index()]).collect();
        Snapshot { tree, boxes, elements, unsupported: rendering.doubts() }
    }
}

fn flatten<'t>(rendering: &Rendering<'t>, point: &Point) -> Vec<SnapshotBox> {
    let value = |term: Real<'t>| term.nominal().at(point).to_f64();
    let mut boxes = Vec::new();
    let mut pending: Vec<(&Fragment<'t>, Offset<'t>, Option<usize>)> = vec![(rendering.root, Offset::default(), None)];
    while let Some((fragment, offset, parent)) = pending.pop() {
        let [x, y, ..] = parent.map_or([0.0; 4], |parent| boxes.get(parent).map_or([0.0; 4], |b: &SnapshotBox| b.rect));
        let rect = [x + value(offset.x), y + value(offset.y), value(fragment.width), value(fragment.height)];
        let node = &rendering.tree()[fragment.source];
        let kind = match fragment.kind {
            Kind::Window => SnapshotKind::Window,
            Kind::Block if matches!(node.contents, Contents::Replaced(_)) => SnapshotKind::Replaced,
            Kind::Block | Kind::Anchor | Kind::Passage => SnapshotKind::Block,
            Kind::Line => SnapshotKind::Line,
            Kind::Inline => SnapshotKind::Inline,
            Kind::Text(text) => SnapshotKind::Text {
                characters: rendering.characters(text).to_owned(),
                font_size: value(text.font_size),
                baseline: rect[1] + value(text.baseline),
            },
        };
        let (first, index) = (pending.len(), Some(boxes.len()));
        let present = fragment.children().filter(|(when, _)| when.at(point));
        pending.extend(present.map(|(_, child)| (child.fragment, child.offset, index)));
        pending[first..].reverse();
        let border = fragment.frame.border.each().map(|&width| value(width));
        let (source, element, style) = (fragment.source, node.element, node.style.clone());
        boxes.push(SnapshotBox { kind, source, element, style, parent, rect, border });
    }
    boxes
}

/// The union as CSSOM View takes it, in which an empty rectangle gives way to any other.
fn bounding(a: [f64; 4], b: [f64; 4]) -> [f64; 4] {
    let is_empty = |rect: [f64; 4]| rect[2] <= 0.0 || rect[3] <= 0.0;
    match (is_empty(a), is_empty(b)) {
        (true, _) => b,
        (false, true) => a,
        (false, false) => {
            let (x, y) = (a[0].min(b[0]), a[1].min(b[1]));
            [x, y, (a[0] + a[2]).max(b[0] + b[2]) - x, (a[1] + a[3]).max(b[1] + b[3]) - y]
        }
    }
}
