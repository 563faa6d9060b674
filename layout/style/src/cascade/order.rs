//! Which declaration wins (CSS Cascade 5, section 6).

use super::Cascade;
use crate::Longhand;
use crate::properties::{Property, UNMODELLED};
use crate::sheet::{Block, BlockId, Declaration, Origin, Wide};
use crate::values::Direction;

/// A longhand, modelled or not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Slot(pub usize);

impl Slot {
    pub const COUNT: usize = Longhand::ALL.len() + UNMODELLED.len();

    pub fn of(longhand: Longhand) -> Self {
        Self(longhand as usize)
    }

    /// `None` if it is not modelled.
    pub fn longhand(self) -> Option<Longhand> {
        Longhand::ALL.get(self.0).copied()
    }

    /// Its name, and whether it is inherited.
    pub fn describe(self) -> (&'static str, bool) {
        match self.longhand() {
            Some(longhand) => (longhand.name(), longhand.is_inherited()),
            None => {
                let unmodelled = &UNMODELLED[self.0 - Longhand::ALL.len()];
                (unmodelled.names[0], unmodelled.inherited)
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Band {
    UserAgent,
    Hint,
    Author,
    ImportantAuthor,
    ImportantUserAgent,
    Top,
}

/// What is compared before specificity and order, most significant first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level {
    band: Band,
    tree: i16,
    layer: i32,
}

impl Level {
    pub const TOP: Self = Self::lowest(Band::Top);

    const fn lowest(band: Band) -> Self {
        Self { band, tree: i16::MIN, layer: i32::MIN }
    }
}

/// A declaration that applies to an element.
#[derive(Clone, Copy)]
pub struct Contender<'a> {
    pub block: &'a Block,
    pub declaration: &'a Declaration,
    pub level: Level,
}

impl Contender<'_> {
    pub fn slots(&self, direction: Direction) -> impl Iterator<Item = Slot> + use<> {
        let (longhands, mirrored, unmodelled) = match &self.declaration.property {
            Property::Modelled { syntax, .. } => {
                (syntax.longhands, syntax.logical && direction == Direction::Rtl, None)
            }
            Property::Unmodelled(index) => (&[][..], false, Some(Slot(Longhand::ALL.len() + index))),
            Property::Custom(_) => (&[][..], false, None),
        };
        longhands.iter().map(move |&it| Slot::of(if mirrored { it.mirrored() } else { it })).chain(unmodelled)
    }
}

impl Cascade {
    fn level(&self, block: &Block, important: bool) -> Level {
        let sign = if important { -1 } else { 1 };
        let band = match (block.sheet.origin, important) {
            (Origin::UserAgent, false) => Band::UserAgent,
            (Origin::UserAgent, true) => Band::ImportantUserAgent,
            (Origin::Hint, _) => Band::Hint,
            (_, false) => Band::Author,
            (_, true) => Band::ImportantAuthor,
        };
        let layer = match block.sheet.origin {
            Origin::StyleAttribute => i32::MAX,
            _ => i32::from(sign) * self.layer_ranks[block.layer.0 as usize],
        };
        Level { band, tree: -sign * block.sheet.tree_depth, layer }
    }

    /// The level under which `revert` or `revert-layer` in `block` looks for a value.
    pub(super) fn reverted(&self, block: &Block, keyword: Wide) -> Level {
        match (block.sheet.origin, keyword) {
            (Origin::UserAgent, _) => Level::lowest(Band::UserAgent),
            (_, Wide::Revert) => Level::lowest(Band::Hint),
            _ => self.level(block, false),
        }
    }

    /// By rising specificity and order: within one level, the last wins.
    pub(super) fn contenders<'a>(&'a self, blocks: &'a [BlockId]) -> impl Iterator<Item = Contender<'a>> {
        blocks.iter().map(|&id| self.block(id)).flat_map(move |block| {
            let levels = [self.level(block, false), self.level(block, true)];
            block.declarations().iter().map(move |it| Contender {
                block,
                declaration: it,
                level: levels[usize::from(it.important)],
            })
        })
    }

    /// The winner for one slot among the declarations under `limit` that certainly apply.
    pub(super) fn winner<'a>(
        &'a self,
        blocks: &'a [BlockId],
        slot: Slot,
        direction: Direction,
        limit: Level,
    ) -> Option<Contender<'a>> {
        let eligible = |it: &Contender| {
            it.level < limit && it.block.uncertain.is_none() && it.slots(direction).any(|own| own == slot)
        };
        self.contenders(blocks).filter(eligible).max_by_key(|contender| contender.level)
    }
}
