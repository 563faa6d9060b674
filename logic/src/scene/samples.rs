//! What a paragraph holds, however its lines break.

use boxproof_layout::{Child, Kind};
use smallvec::SmallVec;

use super::instance::kind_of;
use super::{Extent, Group, Instance, List, Scene};
use crate::language::formula::Kinds;

/// One of the pieces, in all the breakings of a paragraph, that have one source and one kind.
#[derive(Clone, Copy)]
pub struct Sample<'t> {
    pub child: &'t Child<'t>,
    /// How many breakings have such a piece.
    pub breakings: u32,
}

impl PartialEq for Sample<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Where a piece of some source and kind was last met.
#[derive(Clone, Copy, Default)]
pub struct Sampled {
    block: usize,
    breaking: u32,
    sample: u32,
}

impl<'t> Scene<'_, 't> {
    /// The samples of a block or a passage, unless it holds anything but sound lines.
    #[inline]
    pub fn samples(&self, block: &'t Instance<'t>) -> Option<&'t [Sample<'t>]> {
        *block.samples.get_or_init(|| self.take_samples(block))
    }

    fn take_samples(&self, block: &'t Instance<'t>) -> Option<&'t [Sample<'t>]> {
        let content = block.fragment().content;
        if !matches!(block.fragment().kind, Kind::Block | Kind::Passage) || content.is_empty() {
            return None;
        }
        let (mut sampled, mut samples) = (self.sampled.borrow_mut(), SmallVec::<[Sample; 16]>::new());
        let is_sampled = content.iter().zip(0..).all(|(case, breaking)| {
            visit_lines(case.children, &mut |child| {
                let slot = match kind_of(child.fragment) {
                    Kinds::NONE => return,
                    Kinds::LINE => 0,
                    Kinds::INLINE => 1,
                    Kinds::WORDS => 2,
                    _ => 3,
                };
                let last = &mut sampled[child.fragment.source.index()][slot];
                if last.block != block.address() {
                    *last = Sampled { block: block.address(), breaking, sample: samples.len() as u32 };
                    samples.push(Sample { child, breakings: 1 });
                } else if std::mem::replace(&mut last.breaking, breaking) != breaking {
                    samples[last.sample as usize].breakings += 1;
                }
            })
        });
        is_sampled.then(|| &*self.bump.alloc_slice_copy(&samples))
    }

    /// Whether a group is the lines of a paragraph that has samples, or lies within them.
    pub fn is_in_paragraph(&self, group: Group<'t>) -> bool {
        self.is_in_lines(group) || (matches!(group.extent, Extent::Content) && self.samples(group.owner).is_some())
    }

    /// Whether a group lies within the lines of a paragraph that has samples.
    #[inline]
    pub(super) fn is_in_lines(&self, group: Group<'t>) -> bool {
        group.owner.is_in_lines
            || (matches!(group.extent, Extent::Run(List::Alternative(_), ..) | Extent::Pieces(_))
                && self.samples(group.owner).is_some())
    }
}

/// Calls `visit` with each box at or in some lines. It gives up, and says false, at anything else.
pub fn visit_lines<'t>(children: &'t [Child<'t>], visit: &mut impl FnMut(&'t Child<'t>)) -> bool {
    children.iter().all(|child| {
        let fragment = child.fragment;
        let is_plain = !matches!(fragment.kind, Kind::Block | Kind::Passage)
            && fragment.doubt.is_none()
            && fragment.hoisted.is_empty();
        visit(child);
        match fragment.content {
            [] => is_plain,
            [only] => is_plain && visit_lines(only.children, visit),
            _ => false,
        }
    })
}
