//! Every switch of the solver, declared once with its default and its meaning.

/// A name that is no option, or a value of the wrong type.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    /// No option has this name.
    #[error("there is no solver option `{0}`")]
    Unknown(String),
    /// The option and the value that it cannot take.
    #[error("the solver option `{0}` cannot be `{1}`")]
    Invalid(&'static str, String),
}

macro_rules! strategy {
    ($(#[$doc:meta])* $name:ident { $($(#[$help:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name {
            $($(#[$help])* $variant,)*
        }

        impl std::str::FromStr for $name {
            type Err = ();

            fn from_str(text: &str) -> Result<Self, ()> {
                [$(($text, Self::$variant),)*].into_iter().find(|(name, _)| text.eq_ignore_ascii_case(name)).map(|pair| pair.1).ok_or(())
            }
        }
    };
}

strategy! {
    /// When the search restarts.
    Restarts {
        /// By Luby's sequence.
        Luby = "luby",
        /// When recent clauses span more levels than usual.
        Glucose = "glucose",
    }
}

strategy! {
    /// Which violated row the simplex repairs.
    Leaving {
        /// The one with the fewest entries.
        Shortest = "shortest",
        /// The one of the oldest variable.
        First = "first",
        /// The one furthest from its bound.
        Furthest = "furthest",
    }
}

use Leaving::Shortest;
use Restarts::Glucose;

macro_rules! options {
    ($(#[doc = $help:literal] $name:ident: $type:ty = $default:tt,)*) => {
        /// Which techniques the solver uses. They change its speed, never its verdicts.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub struct Options {
            $(#[doc = $help] pub $name: $type,)*
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Options {
            /// The name, default and meaning of each option.
            pub const TABLE: &[(&str, &str, &str)] =
                &[$((stringify!($name), stringify!($default), $help.trim_ascii()),)*];

            /// Sets an option from text.
            pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
                let invalid = |name| OptionError::Invalid(name, value.into());
                match name {
                    $(stringify!($name) => self.$name = value.parse().map_err(|_| invalid(stringify!($name)))?,)*
                    _ => return Err(OptionError::Unknown(name.into())),
                }
                Ok(())
            }
        }
    };
}

impl Options {
    pub(crate) fn branching(&self) -> Box<dyn crate::Branching> {
        Box::new(crate::sat::Vsids::new(self))
    }
}

options! {
    /// Make the bounds that a script asserts the ranges of its variables.
    ranges: bool = true,
    /// The most summands in an asserted equation that is solved and substituted; 0 substitutes nothing.
    definition_width: u32 = 6,
    /// Recognise `max` and `min` in a script's `ite`s.
    extrema: bool = true,
    /// The fewest operations on several parameters for which to search cell by cell; 0 never does.
    cells_from: u32 = 24,
    /// Shuffles the first order of branching; 0 keeps the order of the formula.
    seed: u64 = 0,
    /// The percentage of an atom's activity that outlasts a conflict.
    decay: u8 = 95,
    /// Treat terms of one variable as piecewise-linear tables and sets of intervals.
    tables: bool = true,
    /// Remove a variable in which the query is monotone by substituting an end of its range.
    monotone: bool = true,
    /// Remove one of two variables by trying the few values at which a comparison can change.
    test_points: bool = true,
    /// Decide an atom the way the current simplex point satisfies it, rather than by its saved phase.
    theory_phase: bool = true,
    /// Propagations for each atom to spend on probing before the search; 0 does not probe.
    probing: u32 = 20,
    /// Drop literals of a learned clause that its other literals imply.
    minimize: bool = true,
    /// When to restart: luby or glucose.
    restarts: Restarts = Glucose,
    /// Conflicts per unit of Luby's sequence, or the fewest between restarts; 0 never restarts.
    restart_unit: u32 = 20,
    /// Conflicts before learned clauses are first reduced; 0 keeps them all.
    reduce_interval: u32 = 2000,
    /// The most variables in an equation through which bounds are propagated.
    propagation_width: u32 = 8,
    /// Drop the columns of variables that are fixed for good.
    drop_fixed: bool = true,
    /// Build the row of a slack variable only to pivot on it.
    lazy_rows: bool = true,
    /// Without lazy rows, drop the rows of variables that no atom bounds.
    drop_free: bool = true,
    /// Which violated row to repair: shortest, first or furthest.
    leaving: Leaving = Shortest,
    /// Pivots in one feasibility check before the first violated row is always chosen.
    first_after: u32 = 30,
    /// Pivots in one feasibility check before Bland's rule takes over.
    bland_after: u32 = 2000,
}
