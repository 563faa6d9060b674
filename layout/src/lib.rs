//! CSS layout whose geometry is terms over the window size.
//!
//! Data flows one way: a [`Document`] is cut into [`MediaCell`]s; each cell's styles give a [`BoxTree`]; and a box
//! tree in a [`Window`] gives a [`Rendering`], a tree of [`Fragment`]s. The same code lays out one window and all
//! windows: a fixed size is a term that happens to be constant.

mod alignment;
mod assemble;
mod cells;
mod columns;
mod containers;
mod context;
mod flex;
mod flow;
mod fonts;
mod fragment;
mod grid;
mod independent;
mod intrinsic;
mod lengths;
mod positioned;
mod rendering;
mod replaced;
mod shares;
mod sizing;
mod snapshot;
mod sticky;
mod table;
mod trace;
mod transform;
mod tree;

pub use boxproof_style as style;
pub use boxproof_style::Document;
pub use cells::{MediaCell, Truths, interval};
pub use flow::float::proof::{FloatProofError, TESTED_REGISTERS, prove_float_rules};
pub use fragment::{Alternative, Child, Fragment, Frame, Kind, Offset, Rect, Text};
pub use lengths::{Lengths, Window};
pub use rendering::{Arena, Rendering};
pub use snapshot::{Snapshot, SnapshotBox, SnapshotKind, View};
pub use trace::Contribution;
pub use tree::{BoxId, BoxNode, BoxTree, Origin};
