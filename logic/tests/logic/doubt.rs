//! What layout does not model makes unknown exactly the results that depend on it.

use boxproof_logic::Options;
use boxproof_logic::Verdict::{Proved, Unknown, Violated};

use crate::harness::{assert_verdict, result, result_with, simple};

const ODD: &str = "<div id=odd style='writing-mode: vertical-rl'>Odd text</div>";

#[test]
fn the_reason_names_the_declaration() {
    let result = result(ODD, "no-horizontal-scroll");
    assert_eq!(result.verdict, Unknown);
    assert!(result.reason.unwrap().contains("writing-mode"));
}

#[test]
fn results_that_do_not_depend_on_it_stand() {
    let body = format!("<p id=before>Before</p>{ODD}<p id=after>After</p><p id=last>Last</p>");
    for (text, verdict) in [
        ("forall b: b in $(#before) => b.top = 0", Proved),
        ("forall b: b in $(#after) => b.left = 0 and b.next.top - b.top = 30", Proved),
        ("forall b: b in $(#after) => b.top >= 40", Unknown),
        ("forall b: b in $(#after) => b.height = 31", Violated),
        ("forall b: b in $(#before) => b.next.height > 0", Unknown),
        ("forall b: b in $(#odd) => b.bg = color(red)", Violated),
        ("forall b: b is line and b inside $(#odd) => b.next = null", Unknown),
        ("forall b: b in $(#before) => (if b.next.width > 5 then 1 else 2) = 1", Unknown),
        ("forall b: b in $(#before) => (if b.next.width > 5 then b else null) != null", Unknown),
        ("overlapping-text", Unknown),
        ("line-width", Unknown),
        ("line-spacing", Unknown),
    ] {
        assert_verdict(&body, text, verdict);
    }
}

#[test]
fn sound_boxes_still_hide_and_clip_it() {
    assert_verdict(&format!("<div style='overflow: hidden; height: 50px'>{ODD}</div>"), "no-horizontal-scroll", Proved);
    assert_verdict(&format!("<div style='overflow: hidden; height: 0'>{ODD}</div>"), "overlapping-text", Proved);
    assert_verdict(&format!("<div style='visibility: hidden'>{ODD}</div>"), "overlapping-text", Proved);
}

#[test]
fn a_real_violation_is_reported_with_the_reason_for_the_rest() {
    let result =
        result(&format!("{ODD}<p style='width: 500px'>Wide</p>"), "forall b: b is block => b.width <= root.width");
    assert_eq!((result.verdict, result.violations.len(), result.reason.is_some()), (Violated, 1, true));
}

#[test]
fn a_failure_in_a_rendering_that_may_not_occur_is_unknown() {
    let result = result_with(ODD, "forall b: not b in $(body)", Options { scrollbars: vec![15], ..simple() });
    assert_eq!(result.verdict, Unknown);
}

#[test]
fn a_missing_style_sheet_makes_everything_unknown() {
    let result = result("<link rel=stylesheet href=gone.css>", "true");
    assert_eq!(result.verdict, Unknown);
    assert!(result.reason.unwrap().contains("gone.css"));
}
