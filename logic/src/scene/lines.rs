//! The hull of a paragraph, breaking by breaking.
//!
//! An atomic inline is hoisted, and its place is a choice among all breakings. Within one it is a plain number again,
//! which is far cheaper to join with the text around it.

use boxproof_layout::{Alternative, BoxId, Child, Kind, Offset, Rect};
use boxproof_solver::Cond;

use super::collision::DEPTH;
use super::hull::{Around, Hull};
use super::{Area, Fold, Group, Instance, List, Scene, Selection};

/// A rectangle around some boxes, and whether their ink is known to be apart.
type Bounds<'t> = (Rect<'t>, bool);

struct Atomic<'t> {
    source: BoxId,
    offset: Offset<'t>,
    bounds: Bounds<'t>,
}

struct Walk<'a, 'r, 't> {
    scene: &'a Scene<'r, 't>,
    around: Around,
    selection: Selection,
    /// Sorted by source.
    atomics: &'a [Atomic<'t>],
    /// The breaking, and where it occurs.
    case: (usize, Cond<'t>),
    /// How many of the atomics it has met there.
    met: usize,
}

impl<'t> Walk<'_, '_, 't> {
    /// The bounds of some lines or of some boxes in a line, whose parent's corner is `at`.
    fn bounds(&mut self, children: &[Child<'t>], at: Offset<'t>) -> Option<Bounds<'t>> {
        let mut all = None;
        for child in children {
            let (fragment, at) = (child.fragment, at + child.offset);
            let mut own = match fragment.content {
                [] if matches!(fragment.kind, Kind::Anchor) => self.atomic(fragment.source),
                [] => None,
                [only, ..] => self.bounds(only.children, at),
            };
            if self.scene.passes(fragment, self.selection.filter) {
                add(&mut own, (self.around.rect(self.scene, child).translated(at), self.around.tells_apart()));
            }
            if let Some(own) = own {
                add(&mut all, own);
            }
        }
        all
    }

    fn atomic(&mut self, source: BoxId) -> Option<Bounds<'t>> {
        let Atomic { offset, bounds, .. } =
            &self.atomics[self.atomics.binary_search_by_key(&source, |it| it.source).ok()?];
        let [x, y] = [offset.x, offset.y].map(|it| it.in_case(self.case.0, self.case.1));
        self.met += 1;
        Some((bounds.0.translated(Offset { x, y }), bounds.1))
    }
}

#[inline]
fn add<'t>(all: &mut Option<Bounds<'t>>, (rect, apart): Bounds<'t>) {
    match all {
        Some((hull, so_far)) => {
            *so_far = *so_far && apart && Area::from(*hull).meets(rect.into(), DEPTH).is_false();
            *hull = hull.union(&rect);
        }
        None => *all = Some((rect, apart)),
    }
}

impl Around {
    /// The hull of the selected boxes in the lines of a sound block.
    pub(super) fn of_lines<'t>(
        self,
        scene: &Scene<'_, 't>,
        block: &Instance<'t>,
        selection: Selection,
    ) -> Option<Hull<'t>> {
        self.walk(scene, block.fragment().content, selection, &[])?
    }

    /// The same with what is hoisted into the block, unless no atomic inline is among that.
    pub(super) fn of_lines_and_hoisted<'t>(
        self,
        scene: &Scene<'_, 't>,
        block: &'t Instance<'t>,
        selection: Selection,
    ) -> Option<Hull<'t>> {
        let (mut atomics, mut others) = (Vec::new(), Vec::new());
        for hoisted in scene.children(block, List::Hoisted) {
            let Some(hull) = scene.fold(self, Group::tree(hoisted), selection) else { continue };
            let (source, offset) = (hoisted.fragment().source, hoisted.child.offset);
            match hull.area.bounded().filter(|_| scene.node(hoisted).is_in_flow()) {
                Some(rect) => atomics.push(Atomic { source, offset, bounds: (rect, hull.apart) }),
                None => others.push((hull, offset)),
            }
        }
        atomics.sort_unstable_by_key(|atomic| atomic.source);
        let inline =
            (!atomics.is_empty()).then(|| self.walk(scene, block.fragment().content, selection, &atomics))???;
        let others = others.into_iter().map(|(hull, offset)| self.translated(hull, || offset));
        Some(others.fold(inline, |all, other| self.join(all, other)))
    }

    /// It fails if some breaking lacks the anchor of an atomic.
    fn walk<'t>(
        self,
        scene: &Scene<'_, 't>,
        breakings: &[Alternative<'t>],
        selection: Selection,
        atomics: &[Atomic<'t>],
    ) -> Option<Option<Hull<'t>>> {
        let hull = |(index, breaking): (usize, &Alternative<'t>)| {
            let mut walk = Walk { scene, around: self, selection, atomics, case: (index, breaking.when), met: 0 };
            let hull = walk.bounds(breaking.children, Offset::default());
            (walk.met == atomics.len())
                .then(|| (breaking.when, hull.map(|(rect, apart)| Hull { area: rect.into(), apart })))
        };
        match breakings {
            [only] => Some(hull((0, only))?.1),
            all => Some(self.choose(scene, &all.iter().enumerate().map(hull).collect::<Option<Vec<_>>>()?)),
        }
    }
}
