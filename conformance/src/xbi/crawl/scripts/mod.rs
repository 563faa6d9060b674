//! What a crawl runs in the page.

pub(super) const PRELOAD: &str = include_str!("preload.js");
pub(super) const SETTLE: &str = include_str!("settle.js");

/// The function in a file, with `childrenOf` in scope.
macro_rules! with_children {
    ($file:literal) => {
        concat!("(childrenOf => ", include_str!($file), ")(", include_str!("children_of.js"), ")")
    };
}

pub(super) const CAPTURE: &str = with_children!("capture.js");
pub(super) const ACT: &str = with_children!("act.js");

/// Forgets what earlier clicks have stored. A page without an origin has no storage.
pub(super) const FORGET: &str = "() => { try { localStorage.clear(); sessionStorage.clear(); } catch {} }";
