//! Works out the [`Mark`]s of every box of a tree, which hold in every window.

use boxproof_layout::style::{
    BackgroundBox, ClipPath, Direction, Display, Dom, Image, Longhand, NodeId, Overflow, Position, Pseudo,
    ScrollbarWidth, Selector, TextOverflow, Visibility,
};
use boxproof_layout::{BoxId, BoxNode, BoxTree, Document, Origin};

use crate::language::Program;
use crate::language::formula::{Kinds, Mark, Paint};
use crate::paint::has_style_of_its_own;

/// What a selector says of one element.
#[derive(Clone, Copy, Default)]
struct Match {
    own: bool,
    inside: bool,
}

/// What each of a program's selectors says of each element of a page.
pub struct Matches {
    by_selector: Vec<Vec<Match>>,
    /// See [`downwards`].
    elements: Vec<(NodeId, Option<NodeId>)>,
}

impl Matches {
    pub fn new(program: &Program, dom: &Dom) -> Matches {
        let elements = downwards(dom);
        let of_selector = |(_, selector): &(String, Selector)| {
            let mut all = vec![Match::default(); dom.node_count()];
            selector.select(dom).into_iter().for_each(|element| all[element.index()].own = true);
            for &(element, parent) in &elements {
                all[element.index()].inside =
                    all[element.index()].own || parent.is_some_and(|it| all[it.index()].inside);
            }
            all
        };
        Matches { by_selector: program.selectors.iter().map(of_selector).collect(), elements }
    }
}

/// The elements of the flat tree, each with its parent and after it.
fn downwards(dom: &Dom) -> Vec<(NodeId, Option<NodeId>)> {
    let (mut elements, mut pending) = (Vec::new(), vec![(dom.root(), None)]);
    while let Some((element, parent)) = pending.pop() {
        elements.push((element, parent));
        let children = dom.flat_children(element).iter().filter(|&&child| dom.element(child).is_some());
        pending.extend(children.map(|&child| (child, Some(element))));
    }
    elements
}

/// What a box takes from the boxes around it.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    fixed: bool,
    contains_fixed: bool,
    /// A box above it has layout containment; and it has that itself.
    contained: bool,
    contains_layout: bool,
    displaced: bool,
    resized: bool,
    text_shows_background: bool,
    filtered: bool,
    truncated: bool,
    /// Its clip path or mask may leave holes.
    cut: bool,
}

pub struct Marks<'p> {
    matches: &'p Matches,
    surroundings: Vec<Surroundings>,
    /// For each element, the product of its opacity and that of the elements around it.
    opacities: Vec<f32>,
    /// For each box, whether one below it may be seen through another hole than it is.
    clips_below: Vec<bool>,
    native: Vec<bool>,
}

impl<'p> Marks<'p> {
    pub fn new(matches: &'p Matches, document: &Document, tree: &BoxTree) -> Marks<'p> {
        let mut opacities = vec![1.0; document.dom.node_count()];
        for &(element, parent) in &matches.elements {
            opacities[element.index()] =
                own_opacity(tree, element) * parent.map_or(1.0, |it: NodeId| opacities[it.index()]);
        }
        let mut surroundings = vec![None; tree.box_count()];
        let surroundings = tree.ids().map(|id| surround(tree, id, &mut surroundings)).collect();
        let native = tree.ids().map(|id| is_native(document, tree, &tree[id])).collect();
        Marks { matches, surroundings, opacities, clips_below: clips_below(tree), native }
    }

    /// Whether a box of this kind that comes from `id` has the mark.
    pub fn has(&self, tree: &BoxTree, id: BoxId, kind: Kinds, mark: Mark) -> bool {
        let (node, around) = (&tree[id], &self.surroundings[id.index()]);
        let style = &node.style;
        kind.meets(mark.kinds())
            && match mark {
                Mark::Matches(selector) => {
                    node.own_element().is_some_and(|it| self.matches.by_selector[selector.0][it.index()].own)
                }
                Mark::Inside(selector) => self.matches.by_selector[selector.0][node.element.index()].inside,
                Mark::Styled => has_style_of_its_own(node),
                Mark::Shown => {
                    let has_ink = || {
                        style.text_fill_color.unwrap_or(style.color).alpha > 0.0
                            || around.text_shows_background
                            || style.text_shadow.iter().any(|shadow| shadow.alpha > 0.0)
                    };
                    self.is_painted(tree, node) && (!kind.meets(Kinds::TEXT) || has_ink())
                }
                Mark::Fixed => around.fixed,
                Mark::Displaced => around.displaced,
                Mark::Worded => node.text().is_some_and(|text| text.chars().any(char::is_alphanumeric)),
                Mark::Contained => around.contained || (around.contains_layout && !kind.meets(Kinds::BLOCK)),
                Mark::Bold => style.font_weight >= 700.0,
                Mark::RightToLeft if id == BoxId::WINDOW => tree.direction == Direction::Rtl,
                Mark::RightToLeft => style.direction == Direction::Rtl,
                Mark::ScrollsSideways => match node.overflow.0 {
                    Overflow::Visible => id == BoxId::WINDOW,
                    other => matches!(other, Overflow::Auto | Overflow::Scroll),
                },
                Mark::HidesScrollbar => {
                    let scrollbar = tree.styles.pseudo(node.element, Pseudo::Scrollbar);
                    style.scrollbar_width == ScrollbarWidth::None
                        || scrollbar.is_some_and(|it| it.display == Display::None)
                }
                Mark::Coloured(Paint::Foreground) => style.color.alpha > 0.0,
                Mark::Coloured(Paint::Background) => style.background_color.alpha > 0.0,
                Mark::Opaque => {
                    has_style_of_its_own(node)
                        && style.background_color.alpha >= 1.0
                        && style.visibility == Visibility::Visible
                        && self.opacity(node.element) * generated_opacity(tree, node) >= 1.0
                        && style.background_clip.iter().all(|&clip| clip == BackgroundBox::BorderBox)
                        && !around.filtered
                        && !around.cut
                }
                Mark::Truncated => around.truncated,
                Mark::Native => self.native[id.index()],
                Mark::Backdrop => (has_background(node) || node.is_replaced()) && self.is_painted(tree, node),
            }
    }

    /// Whether a box below `id` clips its content, or escapes the clipping of `id`.
    pub fn clips_below(&self, id: BoxId) -> bool {
        self.clips_below[id.index()]
    }

    /// Whether something that layout may not model could change the size of the box's text.
    pub fn may_be_resized(&self, id: BoxId) -> bool {
        self.surroundings[id.index()].resized
    }

    /// Whether a filter, a blend mode or `background-clip: text` changes the colours of the box.
    pub fn is_recoloured(&self, id: BoxId) -> bool {
        let around = &self.surroundings[id.index()];
        around.filtered || around.text_shows_background
    }

    /// The opacity of the element, with that of the elements around it.
    pub fn opacity(&self, element: NodeId) -> f32 {
        self.opacities[element.index()]
    }

    pub fn is_painted(&self, tree: &BoxTree, node: &BoxNode) -> bool {
        node.style.visibility == Visibility::Visible && self.opacity(node.element) * generated_opacity(tree, node) > 0.0
    }
}

/// Whether the box has a background colour or image.
pub fn has_background(node: &BoxNode) -> bool {
    let style = &node.style;
    has_style_of_its_own(node)
        && (style.background_color.alpha > 0.0 || style.background_image.iter().any(|image| *image != Image::None))
}

/// The `opacity` of an element, where it applies.
pub fn own_opacity(tree: &BoxTree, element: NodeId) -> f32 {
    tree.styles.get(element).filter(|style| style.display != Display::Contents).map_or(1.0, |style| style.opacity)
}

/// The `opacity` of the pseudo-element that a box is, or is the text of.
pub fn generated_opacity(tree: &BoxTree, node: &BoxNode) -> f32 {
    let parent = node.parent.filter(|_| matches!(node.origin, Origin::Text(_))).map(|parent| &tree[parent]);
    let owner = parent.unwrap_or(node);
    if matches!(owner.origin, Origin::Pseudo(_)) { owner.style.opacity } else { 1.0 }
}

fn surround(tree: &BoxTree, id: BoxId, known: &mut [Option<Surroundings>]) -> Surroundings {
    if let Some(found) = known[id.index()] {
        return found;
    }
    let (node, style) = (&tree[id], &tree[id].style);
    let mut around = node.parent.map(|parent| surround(tree, parent, known)).unwrap_or_default();
    around.contained |= std::mem::take(&mut around.contains_layout);
    if has_style_of_its_own(node) {
        around.contains_layout = style.containment().layout && can_contain(node);
        let is_root = node.parent.is_none_or(|parent| parent == BoxId::WINDOW);
        let transformed = style.transforms().next().is_some();
        around.fixed |= style.position == Position::Fixed && !around.contains_fixed;
        around.contains_fixed |= style.contains_fixed() && (transformed || !is_root);
        around.displaced |= node.is_absolute() || transformed;
        around.resized |= transformed || style.zoom != 1.0 || !style.unsupported.is_empty();
        around.text_shows_background |= has_background(node) && style.background_clip.contains(&BackgroundBox::Text);
        around.truncated |= node.line_clamp().is_some()
            || (style.text_overflow != TextOverflow::Clip && node.overflow.0 != Overflow::Visible);
        around.cut |= has_own_clip(node);
        around.filtered |= style.has_filter || style.blends || style.has_backdrop_filter;
    }
    *known[id.index()].insert(around)
}

/// CSS Containment 2, section 3.2.
fn can_contain(node: &BoxNode) -> bool {
    use Display::*;
    !node.is_inline_box()
        && !matches!(node.style.display, TableRow | TableRowGroup | TableHeaderGroup | TableFooterGroup)
}

fn has_own_clip(node: &BoxNode) -> bool {
    node.style.clip.is_some() || !matches!(node.style.clip_path, ClipPath::None)
}

fn clips_below(tree: &BoxTree) -> Vec<bool> {
    let mut below = vec![false; tree.box_count()];
    for node in tree.ids().map(|id| &tree[id]) {
        let clips = node.overflow != (Overflow::Visible, Overflow::Visible)
            || node.style.containment().paint
            || node.style.position == Position::Fixed
            || has_own_clip(node);
        let mut above = node.parent.filter(|_| clips);
        while let Some(id) = above.filter(|id| !below[id.index()]) {
            below[id.index()] = true;
            above = tree[id].parent;
        }
    }
    below[BoxId::WINDOW.index()] = true;
    below
}

fn is_native(document: &Document, tree: &BoxTree, node: &BoxNode) -> bool {
    use Longhand::*;
    // Those that pages set most often come first.
    const SIZING: [Longhand; 8] =
        [PaddingTop, Width, FontSize, Height, PaddingLeft, BorderTopWidth, MaxWidth, MaxHeight];
    node.own_element().is_some_and(|element| {
        let is_set =
            |&longhand| document.source(&tree.styles, element, None, longhand).is_some_and(|it| it.is_authors());
        ["input", "button", "select", "textarea"].iter().any(|tag| document.dom.is(element, tag))
            && !SIZING.iter().any(is_set)
    })
}
