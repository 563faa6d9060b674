//! Boolean variables of the search and their literals.

/// A Boolean variable of the search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Atom(pub(super) u32);

impl Atom {
    /// Atoms are numbered from zero.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The literal which says that this atom has `value`.
    pub(crate) fn is(self, value: bool) -> Lit {
        Lit(self.0 << 1 | u32::from(!value))
    }
}

/// An atom or its negation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    /// The first atom of every search is fixed to true.
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn atom(self) -> Atom {
        Atom(self.0 >> 1)
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The literal which says that this one has `value`.
    pub fn is(self, value: bool) -> Self {
        Self(self.0 ^ u32::from(!value))
    }
}

impl std::ops::Not for Lit {
    type Output = Self;
    fn not(self) -> Self {
        self.is(false)
    }
}
