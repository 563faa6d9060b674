//! Counts of the solver's work.

macro_rules! stats {
    ($(#[doc = $help:literal] $name:ident,)*) => {
        /// What closed each query, and what the searches cost.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
        pub struct Stats {
            $(#[doc = $help] pub $name: u64,)*
        }

        impl Stats {
            /// Each counter with its name.
            pub fn counters(&self) -> impl Iterator<Item = (&'static str, u64)> {
                [$((stringify!($name), self.$name),)*].into_iter()
            }
        }

        impl std::ops::AddAssign for Stats {
            fn add_assign(&mut self, other: Self) {
                $(self.$name += other.$name;)*
            }
        }
    };
}

stats! {
    /// Queries that were constant as they were built.
    closed_by_folding,
    /// Queries answered from tables, without search.
    closed_by_tables,
    /// Queries answered by search and the simplex.
    closed_by_search,
    /// Literals that the search chose.
    decisions,
    /// Literals whose clauses were visited.
    propagations,
    /// Conflicts from clauses and from theories.
    conflicts,
    /// Restarts of the search.
    restarts,
    /// Reductions of the learned clauses.
    reductions,
    /// Pivots of the tableau.
    pivots,
    /// Atoms implied by bounds through an equation.
    row_propagations,
    /// Clauses that tables contributed to searches.
    table_lemmas,
    /// Regions found and blocked by projections.
    cells,
    /// Cuts made by the search over parameters.
    splits,
    /// Answers whose certificates were checked.
    certified,
}
