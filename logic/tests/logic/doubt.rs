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

/// A claim holds with the `known` styles, and is unknown once `#b` may also have the `scoped` ones.
#[track_caller]
fn assert_reaches(known: &str, scoped: &str, claim: &str) {
    let page = |more: &str| {
        let style = format!("p {{ margin: 0; height: 50px }} {known} @scope (body) {{ #b {{ {more} }} }}");
        format!("<style>{style}</style><main><p id=a></p><div id=b><p id=in></p></div><p id=c>Text</p></main>")
    };
    assert_verdict(&page(""), &format!("forall b: {claim}"), Proved);
    assert_verdict(&page(scoped), &format!("forall b: {claim}"), Unknown);
}

#[test]
fn a_box_in_doubt_may_have_other_margins() {
    assert_reaches("", "margin-top: -500px", "b in $(#c) => b.top >= 50");
    assert_reaches("#b { margin-top: 10em }", "font-size: 1px", "b in $(#c) => b.top >= 110");
    assert_reaches("#in { margin-top: 200px }", "zoom: 0.1", "b in $(#c) => b.top >= 200");
    let apart = "#a, #c { margin: 30px 0 } #in { display: none } #b { min-height: 1px }";
    assert_reaches(apart, "min-height: 0", "b in $(#c) => b.top - b.prev.prev.bottom >= 60");
    assert_verdict("<p id=a>A<p style='margin-top: round(-50px, 7px)'>", "forall b: b in $(#a) => b.top = 0", Proved);
}

#[test]
fn a_box_in_doubt_may_take_another_part_in_the_flow() {
    assert_reaches("#b { width: 20px }", "float: left", "b is text => b.left = 0");
    assert_reaches("#b { display: none; margin-top: -500px }", "display: block", "b in $(#c) => b.top >= 50");
    assert_reaches("#b { position: absolute }", "position: static", "b in $(#c) => b.top = 50");
    let enclosed = "#b { overflow: hidden; height: 9px } #in { float: left; width: 20px }";
    assert_reaches(enclosed, "overflow: visible", "b is text => b.left = 0");
}

#[test]
fn an_item_in_doubt_may_take_the_room_of_the_others() {
    let row = "main { display: flex } #b { flex: 0 0 10px; min-width: 0 } #c { flex: 1 }";
    for scoped in ["flex-grow: 500", "flex-basis: 500px", "padding-left: 500px"] {
        assert_reaches(row, scoped, "b in $(#c) => b.width >= 200");
    }
    assert_reaches("main { display: grid; grid: auto / 50px 50px 50px }", "grid-row: 2", "b in $(#c) => b.left = 100");
}

#[test]
fn a_box_in_doubt_may_contain_the_positioned_boxes_in_it() {
    assert_reaches("#in { position: fixed; top: 0 }", "transform: scale(1)", "b in $(#in) => b.top = 0");
}

#[test]
fn a_box_in_doubt_may_look_different_or_hold_more() {
    let page = |known: &str, scoped: &str| {
        let style = format!("#b {{ position: absolute; inset: 0; {known} }} @scope (body) {{ #b {{ {scoped} }} }}");
        format!("<style>{style}</style><a id=a href=x>Hello</a><p id=b>World</p>")
    };
    for (rule, known, scoped) in [
        ("overlapping-text", "visibility: hidden", "visibility: visible"),
        ("overlapping-text", "opacity: 0", "opacity: 1"),
        ("overlapping-text", "color: transparent", "color: red"),
        ("overlapping-text", "content-visibility: hidden", "content-visibility: visible"),
        ("obscured-control", "", "background: red"),
        ("obscured-control", "background: red; z-index: -1", "z-index: 1"),
        ("contrast", "color: transparent; z-index: -1", "background: black"),
        ("forall b: b in $(#b) => b.bg = color(red)", "background: red", "background: blue"),
    ] {
        assert_verdict(&page(known, ""), rule, Proved);
        assert_verdict(&page(known, scoped), rule, Unknown);
    }
    assert_verdict(&page("", "background: blue"), "forall b: b in $(#a) => b.bg = transparent and b.visible", Proved);
    assert_verdict(&page("visibility: hidden", "width: 5px"), "overlapping-text", Proved);
}

#[test]
fn text_that_runs_on_for_thousands_of_words_needs_forced_breaks() {
    let page = |end: &str| format!("<p>{}", ("word ".repeat(41) + end).repeat(100));
    assert!(result(&page(""), "no-horizontal-scroll").reason.unwrap().contains("4000 words"));
    assert_verdict(&page("<br>"), "no-horizontal-scroll", Proved);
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
