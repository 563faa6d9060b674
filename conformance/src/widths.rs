//! A document in; the window widths at which its layout changes out. No browser is involved.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use boxproof_layout::{Arena, Document, Fragment, MediaCell, Rendering};
use boxproof_solver::term::{Node, NodeId};
use boxproof_solver::{Cond, Cut, Interval, Real, Scope, Solver, Terms, Var};

/// A place between two whole widths where the layout jumps or bends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// The first whole width after it.
    pub width: u32,
    /// What happens there.
    pub cause: Cause,
}

/// Why a layout changes. The greater cause is the more telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Some of layout's decisions fall the other way: a line breaks elsewhere, a float drops or a size meets its limit.
    Decisions(u32),
    /// A media query changes its value.
    MediaQuery,
}

/// Every change within a range of widths, narrowest first, read from the symbolic rendering of each media cell.
pub fn layout_changes(document: &Document, range: RangeInclusive<u32>, height: u32, font_size: u32) -> Vec<Change> {
    let closed = |low: u32, high: u32| Interval::closed(i64::from(low).into(), i64::from(high).into());
    let mut changes = BTreeMap::new();
    let (widths, heights) = (closed(*range.start(), *range.end()), closed(height, height));
    for cell in MediaCell::new(widths, heights, font_size).cut(document, &[0], &Default::default()) {
        for width in cuts_within(document, &cell).iter().filter_map(first_width_after) {
            if let Cause::Decisions(count) = changes.entry(width).or_insert(Cause::Decisions(0)) {
                *count += 1;
            }
        }
        changes.extend(first_width_after(&cell.width.start).map(|width| (width, Cause::MediaQuery)));
    }
    changes.retain(|width, _| width > range.start() && width <= range.end());
    changes.into_iter().map(|(width, cause)| Change { width, cause }).collect()
}

/// The ends of the range, and the widths on both sides of the `most` changes that tell the most, in order.
pub fn telling_widths(changes: &[Change], range: RangeInclusive<u32>, most: usize) -> Vec<u32> {
    let mut changes = changes.to_vec();
    changes.sort_by_key(|change| Reverse(change.cause));
    let sides = changes.iter().take(most).flat_map(|change| [change.width - 1, change.width]);
    let mut widths: Vec<_> = sides.chain([*range.start(), *range.end()]).collect();
    widths.sort_unstable();
    widths.dedup();
    widths
}

fn first_width_after(cut: &Cut) -> Option<u32> {
    let below = cut.value()?.floor();
    u32::try_from(below.to_i64()? + i64::from(!cut.precedes(&below))).ok()
}

/// Where each decision of a cell's rendering turns.
fn cuts_within(document: &Document, cell: &MediaCell) -> Vec<Cut> {
    let (tree, arena) = (cell.tree(document), Arena::default());
    let (window, vars) = cell.declare(&arena);
    let (terms, width) = (&arena.terms, vars[0]);
    let rendering = Rendering::new(&tree, &arena, window);
    let mut solver = Solver::new(terms);
    let regions = decisions(terms, rendering.root, width).into_iter().flat_map(|each| solver.project(each, width));
    let cuts = regions.flat_map(|region| region.cuts().to_vec());
    cuts.filter(|cut| cell.width.start < *cut && *cut < cell.width.end).collect()
}

/// The conditions on the width alone that choose between fragments, or between the pieces of their terms.
fn decisions<'t>(terms: &'t Terms, root: &'t Fragment<'t>, width: Var) -> Vec<Cond<'t>> {
    let (mut decisions, mut lengths) = (Vec::new(), Vec::new());
    let (mut pending, mut visited) = (vec![root], HashSet::new());
    while let Some(fragment) = pending.pop() {
        lengths.extend([fragment.width, fragment.height]);
        decisions.extend(fragment.content.iter().map(|alternative| alternative.when));
        for (_, child) in fragment.children() {
            lengths.extend([child.offset.x, child.offset.y]);
            if visited.insert(std::ptr::from_ref(child.fragment)) {
                pending.push(child.fragment);
            }
        }
    }
    let mut pending: Vec<NodeId> = lengths.iter().map(|length| length.nominal().term().node()).collect();
    let mut visited = HashSet::new();
    while let Some(id) = pending.pop() {
        if visited.insert(id) {
            let node = terms.store().node(id).clone();
            node.for_each_child(|child| pending.push(child));
            decisions.extend(choice(terms, &node));
        }
    }
    let mut seen = HashSet::new();
    decisions.retain(|decision| decision.scope() == Scope::One(width) && seen.insert(decision.formula().node()));
    decisions
}

/// The conditions by which one operation picks its value.
fn choice<'t>(terms: &'t Terms, node: &Node) -> Vec<Cond<'t>> {
    match node {
        &(Node::Max(a, b) | Node::Min(a, b)) => vec![Real::new(terms, a).le(Real::new(terms, b))],
        &Node::Ite(condition, ..) => vec![Cond::new(terms, condition)],
        Node::Select(cases) => cases.iter().map(|&(condition, _)| Cond::new(terms, condition)).collect(),
        _ => Vec::new(),
    }
}
