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

macro_rules! options {
    ($(#[doc = $help:literal] $name:ident: $type:ty = $default:literal,)*) => {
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

options! {
    /// Treat terms of one variable as piecewise-linear tables and sets of intervals.
    tables: bool = true,
    /// Remove a variable in which the query is monotone by substituting an end of its range.
    monotone: bool = true,
    /// Remove one of two variables by trying the few values at which a comparison can change.
    test_points: bool = true,
    /// Decide an atom the way the current simplex point satisfies it, rather than by its saved phase.
    theory_phase: bool = true,
    /// Drop literals of a learned clause that its other literals imply.
    minimize: bool = true,
    /// Conflicts per unit of Luby's restart sequence; 0 never restarts.
    restart_unit: u32 = 100,
    /// Conflicts before learned clauses are first reduced; 0 keeps them all.
    reduce_interval: u32 = 2000,
    /// The most variables in an equation through which bounds are propagated.
    propagation_width: u32 = 8,
    /// Pivots in one feasibility check before Bland's rule takes over.
    bland_after: u32 = 200,
}
