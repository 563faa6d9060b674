//! HTML and CSS in, computed styles out.
