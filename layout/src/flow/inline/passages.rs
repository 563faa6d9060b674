//! Cuts a long paragraph at forced breaks into *passages*, which break into lines independently of each other.
//!
//! A paragraph has about as many breakings as words, and each breaking has all of its lines. Apart, the passages take
//! time and memory in proportion to their number.

use std::ops::Range;

use boxproof_solver::{Real, Var};
use boxproof_style::TextWrapStyle;
use smallvec::SmallVec;

use crate::context::Context;
use crate::fragment::{Child, Fragment, Kind, Offset};
use crate::independent::{Container, Content};
use crate::tree::{BoxId, BreakKind, ItemKind, Paragraph};

/// A passage goes on until it has this many places where a line may wrap.
const FEWEST_BREAKS: usize = 32;

/// Past this many, the breakings of one passage would take gigabytes.
const MOST_BREAKS: usize = 4000;

/// Whether a width has a range worth speaking of. One that only carries tracers has none.
fn varies(width: Real) -> bool {
    let (low, high) = width.bounds();
    high - low > 1.0
}

impl<'t> Context<'t> {
    /// Each passage as a range of the paragraph's breaks.
    pub(super) fn passages(&self, id: BoxId, paragraph: &Paragraph, width: Real<'t>) -> SmallVec<[Range<usize>; 1]> {
        let (mut passages, mut start, mut soft) = (SmallVec::new(), 0, 0);
        let count = paragraph.breaks.len();
        if count > FEWEST_BREAKS && varies(width) && self.has_independent_lines(id, paragraph) {
            for (end, next) in paragraph.breaks.iter().zip(1..count) {
                if end.kind != BreakKind::Forced {
                    soft += 1;
                } else if soft >= FEWEST_BREAKS {
                    passages.push(start..next);
                    (start, soft) = (next, 0);
                }
            }
        }
        passages.push(start..count);
        passages
    }

    /// An unknown, if some passage is too long to be broken at more than one width.
    pub(super) fn doubt_about_length(
        &self,
        paragraph: &Paragraph,
        passages: &[Range<usize>],
        width: Real<'t>,
    ) -> Option<Var> {
        let soft = |passage: &Range<usize>| {
            paragraph.breaks[passage.clone()].iter().filter(|end| end.kind != BreakKind::Forced).count()
        };
        let is_too_long =
            paragraph.breaks.len() > MOST_BREAKS && varies(width) && passages.iter().any(|it| soft(it) > MOST_BREAKS);
        is_too_long
            .then(|| self.doubt(&format!("text that runs on for more than {MOST_BREAKS} words is not modelled").into()))
    }

    /// Whether nothing needs the lines of a whole breaking together.
    fn has_independent_lines(&self, id: BoxId, paragraph: &Paragraph) -> bool {
        let items = || paragraph.items.iter();
        let holds_boxes = items().any(|it| matches!(it.kind, ItemKind::Atomic | ItemKind::Float | ItemKind::Absolute));
        let contains =
            || items().any(|it| matches!(it.kind, ItemKind::Open(_)) && self.style(it.source).contains_absolute());
        paragraph.first_line.is_none()
            && self.tree[id].line_clamp().is_none()
            && self.style(id).text_wrap_style != TextWrapStyle::Balance
            && !(holds_boxes && contains())
            && !self.tree.ancestors(id).any(|above| self.tree[above].is_multi_column())
    }

    /// Adds a passage, which was laid out as if it came first, below the others.
    pub(super) fn append_passage(&self, container: &Container<'t>, all: &mut Content<'t>, passage: Content<'t>) {
        let at = Offset { x: Real::ZERO, y: all.height };
        let fragment = Fragment {
            content: self.slice(&passage.alternatives),
            hoisted: self.slice(&passage.hoisted),
            ..Fragment::leaf(Kind::Passage, container.id, container.width, passage.height)
        };
        all.children.push(Child::new(at, self.alloc(fragment)));
        all.absolutes.extend(passage.absolutes.iter().map(|absolute| absolute.translated(at)));
        all.baselines = all.baselines.followed_by(passage.baselines.lowered(at.y));
        all.height = (all.height + passage.height).compact();
        all.doubt = all.doubt.or(passage.doubt);
    }
}
