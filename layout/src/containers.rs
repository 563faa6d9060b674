//! Container queries and units, by which styles depend on layout (CSS Conditional Rules 5).
//!
//! A cell assumes a value for each container query. Laying it out shows where the assumptions are right; the rest of
//! the cell is tried again with the values found there. A container's width does not depend on its content, so each
//! round settles at least one more level of nesting.

use boxproof_solver::{Cond, Limits, Real};
use boxproof_style::{ContainerType, Document, NodeId};
use rustc_hash::FxHashMap;

use crate::cells::{Measures, MediaCell, Truths};
use crate::fragment::{Fragment, Kind};
use crate::lengths::Window;
use crate::rendering::{Arena, Rendering};

/// Above any nesting of containers in real use.
pub(crate) const MOST_PASSES: usize = 12;

/// The width and height of each container's content box.
pub(crate) type ContainerSizes<'t> = FxHashMap<NodeId, [Real<'t>; 2]>;

/// The parts of a media cell, each with the values that the container queries have there.
pub(crate) fn refine(document: &Document, cell: MediaCell, scrollbars: &[u32], limits: &Limits) -> Vec<MediaCell> {
    let mut settled: Vec<MediaCell> = Vec::new();
    let unsettled = |truths: &Truths, cell: &MediaCell| MediaCell {
        truths: Truths { are_unsettled: true, ..truths.clone() },
        ..cell.clone()
    };
    for scrollbar in std::iter::once(0).chain(scrollbars.iter().copied().filter(|&width| width > 0)) {
        let mut pending = vec![(cell.clone(), 0)];
        while let Some((cell, round)) = pending.pop() {
            let (tree, arena) = (cell.tree(document), Arena::default());
            arena.terms.set_limits(limits.clone());
            let (window, vars) = cell.declare(&arena);
            let rendering = Rendering::new(&tree, &arena, Window { scrollbar, ..window });
            let mut found: Vec<_> = cell.truths.values.iter().map(|&truth| Cond::from(truth)).collect();
            rendering.container_answers().for_each(|(index, answer)| found[index] = answer);
            let parts = cell.split(&arena.terms, &vars, &found);
            if arena.terms.interruption().is_some() {
                settled.push(unsettled(&cell.truths, &cell));
                continue;
            }
            for part in parts {
                match part.truths == cell.truths {
                    true => settled.push(part),
                    false if round < MOST_PASSES && limits.poll().is_ok() => pending.push((part, round + 1)),
                    false => settled.push(unsettled(&cell.truths, &part)),
                }
            }
        }
    }
    // One cell serves both scrollbars, and all the parts of a run that were found one by one.
    settled.sort_by(|a, b| {
        (&a.truths, &a.height.start, &a.height.end, &a.width.start).cmp(&(
            &b.truths,
            &b.height.start,
            &b.height.end,
            &b.width.start,
        ))
    });
    settled.dedup_by(|later, kept| {
        let joins =
            (&later.truths, &later.height) == (&kept.truths, &kept.height) && later.width.start <= kept.width.end;
        if joins {
            kept.width.end = kept.width.end.clone().max(later.width.end.clone());
        }
        joins
    });
    settled
}

impl<'t> Rendering<'t> {
    pub(crate) fn container_sizes(&self) -> ContainerSizes<'t> {
        let (mut sizes, mut pending) = (ContainerSizes::default(), vec![self.root]);
        while let Some(fragment) = pending.pop() {
            let Fragment { width, height, frame, .. } = *fragment;
            let node = &self.tree()[fragment.source];
            if let Some(element) = node.own_element().filter(|_| node.style.container_type != ContainerType::Normal) {
                let height = if node.style.container_type == ContainerType::Size {
                    height - frame.vertical()
                } else {
                    Real::ZERO
                };
                let size = [width - frame.horizontal(), height];
                sizes.insert(
                    element,
                    fragment.doubt.map_or(size, |doubt| size.map(|size| self.context.unsure(size, doubt))),
                );
            }
            pending.extend(
                fragment.children().map(|(_, child)| child.fragment).filter(|inner| matches!(inner.kind, Kind::Block)),
            );
        }
        sizes
    }

    /// Where each container query holds in this rendering, by its index among the document's queries.
    fn container_answers(&self) -> impl Iterator<Item = (usize, Cond<'t>)> {
        let (tree, lengths, sizes) = (self.tree(), self.lengths(), self.container_sizes());
        tree.container_queries.iter().map(move |(index, node, condition)| {
            let style = tree.styles.get(*node).filter(|style| condition.selects(style));
            let answer = style.zip(sizes.get(node)).map_or(Cond::FALSE, |(style, &[width, height])| {
                let font = tree.root().filter(|_| condition.in_rem).map_or(style, |root| &tree[root].style);
                Measures {
                    terms: lengths.terms,
                    width,
                    height,
                    font_size: lengths.resolve(&font.font_size, Real::ZERO),
                }
                .holds(&condition.query)
            });
            (*index, answer)
        })
    }

    /// The rendering with the part of `when` in which its container queries have the values that it assumes.
    pub(crate) fn with_assumed_containers(self, when: Cond<'t>) -> (Cond<'t>, Rendering<'t>) {
        let tree = self.tree();
        if tree.container_queries.is_empty() {
            return (when, self);
        } else if tree.is_unsettled {
            return (when, self.doubt_everything("the page's container queries do not settle"));
        }
        let answers: Vec<_> = self.container_answers().collect();
        let agrees =
            Cond::all(answers.iter().map(|&(index, answer)| answer.surely().iff(tree.styles.truth[index].into())));
        match answers.iter().find_map(|(_, answer)| answer.unknown()).map(|unknown| self.doubt(unknown)) {
            Some(reason) => (when & agrees, self.doubt_everything(&reason)),
            None => (when & agrees, self),
        }
    }
}
