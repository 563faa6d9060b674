//! Layout against recorded browsers, and against naive readings of the specification.

mod fixtures;
mod reductions;
