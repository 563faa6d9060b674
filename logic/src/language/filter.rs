//! What is known of a variable's boxes in every window, so that the search need look at no others.

use super::formula::{Kinds, Mark, Place, Slot, Test};

/// The boxes that a variable need range over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    pub kinds: Kinds,
    /// Marks that they have, or lack.
    pub marks: Vec<(Mark, bool)>,
}

impl Filter {
    /// Whether the filter's boxes have the mark, if they agree.
    pub fn has(&self, mark: Mark) -> Option<bool> {
        let stated = self.marks.iter().find(|(stated, _)| *stated == mark).map(|&(_, wanted)| wanted);
        stated.or((!self.kinds.meets(mark.kinds())).then_some(false))
    }

    /// Takes in a conjunct, if it is a kind or a mark of the box in `slot`.
    pub(super) fn absorb(&mut self, conjunct: &Test, slot: Slot) -> bool {
        let (test, wanted) = if let Test::Not(inner) = conjunct { (&**inner, false) } else { (conjunct, true) };
        let is_subject = |place: &Place| matches!(*place, Place::Bound(bound) if bound == slot);
        match *test {
            Test::Is(ref of, kinds) if is_subject(of) => self.kinds = self.kinds & if wanted { kinds } else { !kinds },
            Test::Marked(ref of, mark) if is_subject(of) => {
                self.kinds = self.kinds & if wanted { mark.kinds() } else { Kinds::ALL };
                if !self.marks.contains(&(mark, wanted)) {
                    self.marks.push((mark, wanted));
                }
            }
            _ => return false,
        }
        true
    }
}

/// A filter's place in [`Filters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FilterId(pub u32);

impl FilterId {
    pub const ANY: FilterId = FilterId(0);
    pub const LINES: FilterId = FilterId(1);
    pub const SHOWN_TEXT: FilterId = FilterId(2);
    pub const BACKDROPS: FilterId = FilterId(3);
    pub const IN_LINES: FilterId = FilterId(4);
}

/// Some filters, and perhaps more: past the first 64, they share bits.
#[derive(Clone, Copy, Default)]
pub struct FilterSet(u64);

impl FilterSet {
    fn bit(filter: FilterId) -> u64 {
        1 << (filter.0 % u64::BITS)
    }

    pub fn may_hold(self, filter: FilterId) -> bool {
        self.0 & FilterSet::bit(filter) != 0
    }
}

impl std::ops::BitOr for FilterSet {
    type Output = FilterSet;

    fn bitor(self, other: FilterSet) -> FilterSet {
        FilterSet(self.0 | other.0)
    }
}

impl FromIterator<FilterId> for FilterSet {
    fn from_iter<I: IntoIterator<Item = FilterId>>(filters: I) -> FilterSet {
        FilterSet(filters.into_iter().fold(0, |bits, filter| bits | FilterSet::bit(filter)))
    }
}

/// That the elements of all the variables of a case have one parent.
pub struct Kinship {
    /// Of each variable.
    pub filters: Vec<FilterId>,
    /// Whether they also come one after another.
    pub adjacent: bool,
}

/// A kinship's place in [`Filters`].
#[derive(Clone, Copy)]
pub struct KinshipId(pub usize);

/// The distinct filters of a program. Rules with the same filter share what is worked out about it.
pub struct Filters {
    all: Vec<Filter>,
    pub kinships: Vec<Kinship>,
}

impl Default for Filters {
    fn default() -> Filters {
        let all = vec![
            Filter { kinds: Kinds::ALL, marks: Vec::new() },
            Filter { kinds: Kinds::LINE, marks: Vec::new() },
            Filter { kinds: Kinds::WORDS, marks: vec![(Mark::Shown, true)] },
            Filter { kinds: Kinds::BLOCK, marks: vec![(Mark::Backdrop, true)] },
            Filter { kinds: Kinds::INLINE | Kinds::TEXT, marks: Vec::new() },
        ];
        Filters { all, kinships: Vec::new() }
    }
}

impl Filters {
    pub fn ids(&self) -> impl Iterator<Item = FilterId> + use<> {
        (0..self.all.len() as u32).map(FilterId)
    }

    /// Whether a [`FilterSet`] tells all of them apart.
    pub fn have_own_bits(&self) -> bool {
        self.all.len() <= u64::BITS as usize
    }

    pub(super) fn intern(&mut self, filter: Filter) -> FilterId {
        let index = self.all.iter().position(|known| *known == filter).unwrap_or_else(|| {
            self.all.push(filter);
            self.all.len() - 1
        });
        FilterId(index as u32)
    }
}

impl std::ops::Index<FilterId> for Filters {
    type Output = Filter;

    fn index(&self, id: FilterId) -> &Filter {
        &self.all[id.0 as usize]
    }
}
