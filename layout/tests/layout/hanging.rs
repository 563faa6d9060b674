//! Spaces that hang are no overflow.

use boxproof_layout::{Fragment, Kind};
use boxproof_solver::Point;

fn first_inline<'t>(fragment: &'t Fragment<'t>) -> Option<&'t Fragment<'t>> {
    let inside = || fragment.children().find_map(|(_, child)| first_inline(child.fragment));
    matches!(fragment.kind, Kind::Inline).then_some(fragment).or_else(inside)
}

/// The left and right of the overflow box of an inline box in a narrow paragraph, from its own corner, and its width.
fn overflow(style: &str, content: &str) -> [f64; 3] {
    let font = "width: 50px; font: 20px 'Liberation Mono'; white-space: pre-wrap";
    crate::with_rendering(&format!("<p style=\"{font}; {style}\"><span>{content}</span>b"), |rendering| {
        let inline = first_inline(rendering.root).unwrap();
        let rect = inline.overflow_box();
        [rect.left, rect.right, inline.width].map(|term| term.at(&Point::default()).to_f64().round())
    })
}

#[test]
fn an_inline_box_has_them_in_its_border_box_alone() {
    assert_eq!(overflow("", "aaaaa   "), [0.0, 60.0, 96.0]);
    assert_eq!(overflow("", "aaaaa <i>  </i>"), [0.0, 60.0, 96.0]);
    assert_eq!(overflow("direction: rtl", "aaaaa   "), [36.0, 96.0, 96.0]);
    assert_eq!(overflow("scale: 2", "aaaaa   "), [0.0, 120.0, 192.0]);
    assert_eq!(overflow("white-space: pre", "aaaaa   "), [0.0, 96.0, 96.0]);
}
