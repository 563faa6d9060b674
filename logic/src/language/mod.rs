//! Visual logic: text in, checked [`Claim`](claim::Claim)s out.
//!
//! Both syntaxes parse to one [`syntax`] tree. [`elaborate`] checks its sorts and expands its definitions into the
//! [`formula`]s that are evaluated, and [`claim`] arranges those for the search.

pub(crate) mod case;
pub(crate) mod claim;
pub(crate) mod elaborate;
mod error;
pub(crate) mod filter;
pub(crate) mod formula;
mod infix;
mod node;
mod primitives;
pub(crate) mod program;
mod rule;
mod sexp;
pub(crate) mod syntax;
mod tokens;
mod vizassert;

pub use error::{Error, nearest};
pub use program::Program;
pub use rule::{Level, Rule};
