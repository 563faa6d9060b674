//! Shows that boxes which wrap into rows never overlap, in one pass for each way that they wrap.
//!
//! The place of such a box is a choice among all arrangements, so comparing two of them is dear. Once a list is known
//! to be tiled, what stays inside one of its boxes need never be compared with what stays inside another.

use boxproof_layout::{Child, Offset, Rect};
use boxproof_solver::{Cond, Focus, Real, Scope};

use super::group::SHORT_RUN;
use super::hull::{Around, Hull};
use super::scatter::are_disjoint;
use super::{Area, Extent, Fold, Group, Instance, List, Memo, Scene, Selection, Span, remembered};
use crate::language::formula::Kinds;

/// How far content may reach out of its box and still count as inside. A line may be a little too long.
pub const SLACK: Real<'static> = Real::sixty_fourths(4);

/// A way to turn rectangles so that a row runs to the right and rows follow downwards. Each is its own inverse.
type Turn = for<'t> fn(Rect<'t>) -> Rect<'t>;

const TURNS: [Turn; 4] = [
    |it| it,
    |it| Rect { left: -it.right, right: -it.left, ..it },
    |it| Rect { left: it.top, top: it.left, right: it.bottom, bottom: it.right },
    |it| Rect { left: -it.bottom, top: -it.right, right: -it.top, bottom: -it.left },
];

/// Why no two of some boxes overlap by more than a rounding error.
#[derive(Clone, Copy)]
pub enum Tiling<'t> {
    /// They are in rows, within this area.
    Rows(Area<'t>),
    /// They were [swept](super::scatter).
    Scattered,
}

#[derive(Default)]
pub struct Tilings<'t> {
    /// By the address of a list, the area that it tiles.
    lists: Memo<usize, Option<Area<'t>>>,
    /// By the place of the boxes that [`Scene::tiles`] listed.
    areas: Memo<(usize, usize), Area<'t>>,
    /// If what is selected in each of them stays inside it: whether its ink is apart there.
    contents: Memo<(usize, Around, Selection), Option<bool>>,
}

/// The rectangle around some rectangles, if they are in rows wherever `when` holds.
fn rows<'t>(mut rects: impl Iterator<Item = Rect<'t>>, when: Cond<'t>, focus: &Focus) -> Option<Rect<'t>> {
    let mut all = rects.next()?;
    // Earlier rows end at `floor`, and this one so far at `all.bottom` and at `end`.
    let (mut floor, mut end) = (all.top, all.right);
    for rect in rects {
        let stays = !focus.lt(rect.left, end);
        let top = stays.ite(floor, all.bottom);
        if !(when & focus.lt(rect.top, top)).is_false() {
            // A box may also rise above the first of the first row.
            if floor != all.top || !stays.is_true() {
                return None;
            }
            all.top = all.top.min(rect.top);
            floor = all.top;
        } else {
            floor = top;
        }
        if !stays.is_true() {
            (all.left, all.right) = (all.left.min(rect.left), focus.max(all.right, end));
        }
        (end, all.bottom) = (rect.right, focus.max(all.bottom, rect.bottom));
    }
    Some(Rect { right: focus.max(all.right, end), ..all })
}

impl<'t> Scene<'_, 't> {
    /// How some boxes with these corners are tiled, if they are.
    pub(super) fn tile(&self, boxes: &[(&Instance<'t>, Offset<'t>)]) -> Option<Tiling<'t>> {
        let is_upright = |it: &Instance<'t>| {
            let sides = [it.fragment().width, it.fragment().height];
            it.doubt.is_none() && sides.iter().all(|side| side.ge(Real::ZERO).is_true())
        };
        let (_, last) = boxes.last().filter(|_| boxes.iter().all(|(it, _)| is_upright(it)))?;
        let choices = Real::latest_cases(&[last.x, last.y]);
        let arrangements = if choices.is_empty() { vec![Cond::TRUE] } else { choices };
        let sides = |(it, at): &(&Instance<'t>, Offset<'t>)| [at.x, at.y, it.fragment().width, it.fragment().height];
        let bounds = |turn: Turn, (index, &when): (usize, &Cond<'t>)| {
            let rects = boxes.iter().map(sides).map(|sides| {
                let [x, y, width, height] = sides.map(|side| side.in_case(index, when));
                turn(Rect::new(Offset { x, y }, width, height))
            });
            let area = turn(rows(rects, when, &Focus::on(when))?).into();
            Some((when, Some(Hull { area, apart: false })))
        };
        let all = |turn| arrangements.iter().enumerate().map(|case| bounds(turn, case)).collect::<Option<Vec<_>>>();
        match TURNS.into_iter().find_map(all) {
            Some(cases) => Some(Tiling::Rows(Around::BORDERS.choose(self, &cases)?.area)),
            None if boxes.len() <= SHORT_RUN as usize => None,
            None => are_disjoint(self.terms, &boxes.iter().map(sides).collect::<Vec<_>>()).then_some(Tiling::Scattered),
        }
    }

    /// If a long list that wraps is tiled, and each box holds what is selected in it: whether that ink is apart.
    fn tiled_contents(
        &self,
        owner: &'t Instance<'t>,
        list: List,
        around: Around,
        selection: Selection,
    ) -> Option<bool> {
        let children = self.tiling(owner, list).map(|_| self.children(owner, list))?;
        remembered(&self.tilings.contents, (children.as_ptr().addr(), around, selection), || {
            children.iter().try_fold(true, |apart, child| {
                let Some(hull) = self.fold(around, Group::tree(child), selection) else { return Some(apart) };
                hull.area.within(child.fragment().border_box().into(), SLACK).is_true().then_some(apart && hull.apart)
            })
        })
    }

    /// The hull of what is selected in such a list.
    pub(super) fn tiled_hull(
        &self,
        owner: &'t Instance<'t>,
        list: List,
        around: Around,
        selection: Selection,
    ) -> Option<Hull<'t>> {
        let apart = self.tiled_contents(owner, list, around, selection)?;
        let widened =
            |span: Span<'t>| Span { low: span.low.map(|it| it - SLACK), high: span.high.map(|it| it + SLACK) };
        let area = self.tiling(owner, list).map(|area| Area { x: widened(area.x), y: widened(area.y) })?;
        Some(Hull { area, apart })
    }

    /// The area around the boxes of a long list that wraps, if they are tiled.
    pub(super) fn tiling(&self, owner: &'t Instance<'t>, list: List) -> Option<Area<'t>> {
        let all = owner.children(list);
        let moves = |child: &Child| {
            [child.offset.x, child.offset.y].map(Real::scope).iter().all(|it| matches!(it, Scope::One(_)))
        };
        if all.len() <= SHORT_RUN as usize
            || !all.iter().rev().take(2).any(moves)
            || self.is_in_lines(Group::list(owner, list))
        {
            return None;
        }
        let children = self.children(owner, list);
        remembered(&self.tilings.lists, children.as_ptr().addr(), || {
            let boxes = children.iter().filter(|it| it.kind() != Kinds::NONE);
            let boxes: Vec<_> = boxes.map(|it| (it, it.child.offset)).collect();
            match self.tile(&boxes)? {
                Tiling::Rows(area) => Some(area),
                Tiling::Scattered => {
                    boxes.iter().map(|(it, _)| it.child.rect()).reduce(|a, b| a.union(&b)).map(Area::from)
                }
            }
        })
    }

    /// If a group is a whole tiled list: its boxes without what is in them, whose hull is known at no further cost.
    pub fn tiles(&self, group: Group<'t>) -> Option<Group<'t>> {
        let Extent::Run(list, ..) = group.extent else { return None };
        let area = self.tiling(group.owner, list).filter(|_| group == Group::list(group.owner, list))?;
        let tiles = self.listed(self.bump.alloc_slice_fill_iter(self.children(group.owner, list)));
        self.tilings.areas.borrow_mut().insert(tiles.address()?, area.translated(group.owner.origin()));
        Some(tiles)
    }

    /// The area of the border boxes of a group that [`Scene::tiles`] gave.
    pub(super) fn area_of_tiles(&self, group: Group<'t>) -> Option<Area<'t>> {
        self.tilings.areas.borrow().get(&group.address()?).copied()
    }

    /// Whether a group is several boxes of a tiled list.
    pub fn is_tiled(&self, group: Group<'t>) -> bool {
        matches!(group.extent, Extent::Run(list, ..) if self.tiling(group.owner, list).is_some())
    }

    /// Whether two groups are different parts of a tiled list, in which what is selected keeps to its own box.
    pub fn are_parted(&self, sides: [(Group<'t>, Selection, Around); 2]) -> bool {
        let [Some((owner, list, first)), Some((other, also, second))] = sides.map(|(group, ..)| group.as_run()) else {
            return false;
        };
        (owner, list) == (other, also)
            && (first.end <= second.start || second.end <= first.start)
            && sides.iter().all(|&(_, selection, around)| self.tiled_contents(owner, list, around, selection).is_some())
    }
}
