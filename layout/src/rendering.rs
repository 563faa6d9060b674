//! The entry to layout: a box tree and a window in, a tree of fragments out.

use std::cell::Cell;
use std::sync::Arc;

use boxproof_solver::{Cond, Real, Terms, Var};
use boxproof_style::{Overflow, ScrollbarGutter, ScrollbarWidth};
use bumpalo::Bump;

use crate::containers::MOST_PASSES;
use crate::context::Context;
use crate::fragment::{Fragment, Kind, Rect, Text};
use crate::lengths::{Lengths, Window};
use crate::trace::Tracers;
use crate::tree::{BoxId, BoxTree};

/// The memory that renderings live in: their terms and their fragments.
pub struct Arena {
    /// The term graph, in which the caller declares the window's width and height.
    pub terms: Terms,
    pub(crate) bump: Bump,
}

thread_local! {
    /// The fragment memory of the thread's last arena. Fresh pages from the system are slow to touch.
    static SPARE: Cell<Bump> = Cell::default();
}

impl Default for Arena {
    fn default() -> Arena {
        Arena { terms: Terms::new(), bump: SPARE.try_with(Cell::take).unwrap_or_default() }
    }
}

impl Arena {
    /// Memory for whatever lives as long as the renderings do.
    pub fn memory(&self) -> &Bump {
        &self.bump
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        self.bump.reset();
        // A thread that is ending has no further use for it.
        let _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.bump)));
    }
}

/// A page laid out in a window whose size may be variable. With constants for the size, every term is a constant
/// (but for unknowns) and every fragment has one alternative.
pub struct Rendering<'t> {
    /// The window.
    pub root: &'t Fragment<'t>,
    /// The window less its scrollbar, from the window's corner: the initial containing block.
    pub viewport: Rect<'t>,
    pub(crate) context: Context<'t>,
}

impl<'t> Rendering<'t> {
    /// Lays a page out. The window's scrollbar is taken as it is given; see [`Rendering::with_scrollbars`].
    pub fn new(tree: &'t BoxTree, arena: &'t Arena, window: Window<'t>) -> Rendering<'t> {
        let lay_out = |containers| {
            let mut context = Context::new(tree, arena, window);
            context.lengths.containers = containers;
            Rendering::of(context)
        };
        // Container units take their sizes from the pass before, so each pass settles one more level of nesting.
        let mut rendering = lay_out(Default::default());
        for _ in 0..MOST_PASSES {
            let sizes = rendering.lengths().used_containers.get().then(|| rendering.container_sizes());
            let Some(sizes) = sizes.filter(|sizes| *sizes != rendering.lengths().containers) else { return rendering };
            rendering = lay_out(sizes);
        }
        rendering.doubt_everything("the sizes that container units refer to do not settle")
    }

    fn of(context: Context<'t>) -> Rendering<'t> {
        let (root, viewport) = context.layout_window();
        Rendering { root, viewport, context }
    }

    /// The same rendering of one window again, such that [`Rendering::contributions`] can take its terms apart.
    pub fn traced(&self, arena: &'t Arena) -> Rendering<'t> {
        let mut context = Context::new(self.tree(), arena, self.lengths().window);
        context.lengths.containers = self.lengths().containers.clone();
        context.lengths.tracers = Some(Tracers::new(self.tree()));
        Rendering::of(context)
    }

    /// The renderings that occur with scrollbars of the given widths, each with the condition under which it does.
    /// A page gets a scrollbar where, without one, it is taller than the window. `window.scrollbar` is ignored.
    /// The condition also says where container queries have the values that the tree was built for.
    pub fn with_scrollbars(
        tree: &'t BoxTree,
        arena: &'t Arena,
        window: Window<'t>,
        widths: &[u32],
    ) -> Vec<(Cond<'t>, Rendering<'t>)> {
        let bare = Rendering::new(tree, arena, Window { scrollbar: 0, ..window });
        let needed = if widths.iter().any(|&width| width > 0) { bare.needs_scrollbar() } else { Cond::FALSE };
        let classic = widths.iter().filter(|&&width| width > 0 && !needed.is_false());
        let narrowed = |&scrollbar| match bare.lengths().used_containers.get() {
            true => (needed, Rendering::new(tree, arena, Window { scrollbar, ..window })),
            false => (needed, Rendering::of(bare.context.with_scrollbar(scrollbar))),
        };
        let classic: Vec<_> = classic.map(narrowed).collect();
        let bare = (if widths.contains(&0) { Cond::TRUE } else { !needed }, bare);
        let all = std::iter::once(bare).chain(classic).map(|(when, rendering)| rendering.with_assumed_containers(when));
        all.filter(|(when, _)| !when.is_false()).collect()
    }

    pub(crate) fn doubt_everything(mut self, reason: &str) -> Rendering<'t> {
        self.root = self.context.alloc(Fragment { doubt: Some(self.context.doubt(&reason.into())), ..*self.root });
        self
    }

    /// The tree that was laid out.
    pub fn tree(&self) -> &'t BoxTree {
        self.context.tree
    }

    /// The window, and a way to evaluate further lengths in it.
    pub fn lengths(&self) -> &Lengths<'t> {
        &self.context.lengths
    }

    /// What an unknown of this rendering stands for, with the file and line of the declaration behind it.
    pub fn doubt(&self, unknown: Var) -> Arc<str> {
        self.context.lengths.terms.store().name(unknown).into()
    }

    /// Everything that layout did not model, once each.
    pub fn doubts(&self) -> Vec<Arc<str>> {
        self.context.doubts()
    }

    /// Proves the float encoding for as many registers as this rendering has used, unless the tests of this crate or
    /// an earlier call have. No verdict may rest on a rendering for which this fails.
    pub fn check_floats(&self) -> Result<(), crate::FloatProofError> {
        crate::flow::float::proof::ensure_proved(self.context.float_registers.get())
    }

    /// The characters of a text fragment, in logical order.
    pub fn characters(&self, text: &Text<'t>) -> &'t str {
        self.tree().paragraph(text.container).slice(text.units.clone())
    }

    /// The box around each glyph's ink, from the corner of the text fragment.
    pub fn glyphs(&self, text: &Text<'t>) -> Vec<Rect<'t>> {
        if text.transformed { text.ink.into_iter().collect() } else { self.context.glyphs(text) }
    }

    /// Where the page is taller than the window, and gets a scrollbar for that.
    pub fn needs_scrollbar(&self) -> Cond<'t> {
        let tree = self.tree();
        let Some(root) = tree.root() else { return Cond::FALSE };
        let style = &tree[root].style;
        match tree[BoxId::WINDOW].overflow.1 {
            _ if style.scrollbar_width == ScrollbarWidth::None => Cond::FALSE,
            // The gutter is there in any case, and the scrollbar goes into it.
            _ if style.scrollbar_gutter != ScrollbarGutter::Auto => Cond::FALSE,
            Overflow::Scroll => Cond::TRUE,
            Overflow::Hidden | Overflow::Clip => Cond::FALSE,
            Overflow::Auto | Overflow::Visible => self.root.height.lt(self.reach(self.root)),
        }
    }

    /// How far down the scrollable overflow of a fragment's content goes, from its top.
    fn reach(&self, fragment: &Fragment<'t>) -> Real<'t> {
        let window = self.root.height.bounds().1;
        let mut reach = Real::ZERO;
        let mut children: Vec<_> = fragment.children().collect();
        // The last child is the likeliest to settle the matter, and the last line is the lowest one.
        while let Some((when, child)) = children.pop() {
            let (inner, node) = (child.fragment, &self.tree()[child.fragment.source]);
            let is_line = matches!(inner.kind, Kind::Line);
            if is_line {
                children.truncate(children.iter().rposition(|(other, _)| *other != when).map_or(0, |last| last + 1));
            } else if matches!(fragment.kind, Kind::Window) && node.style.position == boxproof_style::Position::Fixed {
                continue;
            }
            let mut bottom = child.offset.y + inner.height;
            // Under layout containment, overflow is only ink.
            let is_contained = matches!(inner.kind, Kind::Block) && node.style.containment().layout;
            if bottom.bounds().0 <= window && (is_line || (node.overflow.1 == Overflow::Visible && !is_contained)) {
                bottom = bottom.max(child.offset.y + self.reach(inner));
            }
            if let Some(unknown) = inner.doubt {
                bottom += self.context.lengths.terms.var(unknown);
            }
            reach = reach.max(when.ite(bottom, Real::ZERO));
            if reach.bounds().0 > window && matches!(fragment.kind, Kind::Window) {
                break;
            }
        }
        reach
    }
}
