//! What the terms of the logic mean, in both syntaxes.

use boxproof_logic::Rule;
use boxproof_logic::Verdict::{Proved, Violated};

use crate::harness::{assert_verdict, described, page, result, run, simple};

const BODY: &str = "<div id=card class=Note style='margin: 10px; border: 2px solid; padding: 5px; width: 200px; color: rgb(255 0 51); background: white'>\
    <p id=first>One <b>two</b> <span id=atom style='display: inline-block'>three</span></p>\
    <p id=float style='float: left'>f</p><p id=away style='position: absolute'>a</p><p id=last>Last</p></div>";

/// The condition holds of each box that `subject` picks, and its denial does not, so that there is such a box.
#[track_caller]
fn holds(subject: &str, condition: &str) {
    assert_verdict(BODY, &format!("forall b: {subject} => {condition}"), Proved);
    assert_verdict(BODY, &format!("forall b: {subject} => not ({condition})"), Violated);
}

#[test]
fn edges() {
    holds("b in $(#card)", "b.left[margin] = 0 and b.left = 10 and b.left[padding] = 12 and b.left[content] = 17");
    holds("b in $(#card)", "b.width[content] = 200 and b.width = 214 and b.top[content] = 17");
    holds(
        "b is window",
        "b = root and b.left = 0 and 320 <= b.right <= 1920 and b.parent = null and b.first-child in $(html)",
    );
}

#[test]
fn siblings_skip_what_is_out_of_flow() {
    holds(
        "b in $(#first)",
        "b.next in $(#last) and b.next.prev = b and b.prev = null and b.parent.last-child = b.next",
    );
    holds("b in $(#away)", "b.parent in $(#card) and b.next in $(#last)");
}

#[test]
fn hoisted_boxes_stand_where_the_box_tree_has_them() {
    holds(
        "b in $(#atom)",
        "b.parent is line and b.parent.last-child = b and b.prev.whitespace and b.ancestor(? in $(p)) in $(#first)",
    );
}

#[test]
fn lines_and_text() {
    holds(
        "b is text and b.parent in $(b)",
        "b.characters = 3 and b.font-size = 20 and b.bold and b.anonymous and b.ancestor(? is line).height = 30",
    );
    holds(
        "b.type = inline",
        "b in $(b) and b.ancestor(true) = b and b.ancestor(false) = null and b.type != b.parent.type",
    );
}

#[test]
fn colours() {
    holds(
        "b in $(#card)",
        "b.fg = rgb(1, 0, 0.2) and b.bg = color(white) and b.fg.b = 0.2 and gamma(b.fg).b = 0.029 and luminance(b.bg) = 1",
    );
    holds("b is text", "b.bg = transparent and b.ancestor(?.bg != transparent) in $(#card)");
}

#[test]
fn arithmetic_and_binding() {
    for text in [
        "1 + 2 * 3 - -4 / 2 = 9",
        "let x = 1, y = 2: let x = y, y = x: x - y = 1",
        "(if root.width > 500 then 1 else 2) + (if root.width <= 500 then 1 else 2) = 3",
        "false => false => false",
        "min(3, 1, 2) = 1 and abs(-2) = 2 and (1 < 2) = true",
        "∀ b: ¬ (b ∈ $(p) ∧ b.width < 0) ∨ 2 × 2 ≠ 4",
    ] {
        assert_verdict(BODY, text, Proved);
    }
}

#[test]
fn the_parent_of_an_atomic_inline_follows_the_line_breaks() {
    let body = "<p>aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa<img style='width: 100px; height: 9px'></p>";
    let result = result(body, "forall b: b in $(img) => b.parent.prev = null");
    assert!((result.violations[0].ranges[0].ends()[1] - 460.0).abs() < 0.2, "{result:#?}");
}

#[test]
fn a_selector_finds_boxes_inside_anonymous_blocks() {
    assert_verdict(
        "<div><p>Block</p>text <span style='float: left'><i>x</i></span></div>",
        "forall b: not b in $(i)",
        Violated,
    );
}

#[test]
fn definitions_and_parameters() {
    let file = "define slack(b, least) = b.width - least\nrule wide(which = $(#card), least = 100): forall b: b in which => b.slack(least) >= 0";
    let mut rules = Rule::parse("own.vl", file).unwrap();
    assert_eq!(run(&page(BODY), &rules, simple()).results[0].verdict, Proved);
    rules[0].set("which", "#last, nothing").unwrap();
    rules[0].set("least", "2 * 101").unwrap();
    assert_eq!(described(&run(&page(BODY), &rules, simple()).results[0]), ["#last [320, 1920]"]);
}

#[test]
fn vizassert_files() {
    let file = "#| outer #| inner |# |#
        (define-test (edges b) ; a comment
          (=> (matches b (and (tag DIV) (class note)) (id nothing)) (and (= (left b outer) 0) (= (width b content) 200))))
        #;(define-test (dropped) (undefined))
        (define-test (colours b)
          (=> (matches b (child (desc (tag html) (id card)) (pseudo-class first-child)))
              (let {[fg (fg b)] [b 51]} (and (= (b fg) b) (= (r (gamma fg)) 1) (= fg (rgb 255 0 51)) (< 0 3/4 .8)))))
        (define-test (lines line)
          (=> (has-type line line) (descends line (id last)) (= (text-height (first line)) 20)))
        (define-test (root) (and (has-type ? root) (anonymous? root) (not (anonymous? null))))
        (define-test (apart a b) (=> (has-contents a) (has-contents b) (descends a (id first)) (!= a b) (not (overlaps a b))))
        (define-test (no-implication b) false)";
    let report = run(&page(BODY), &Rule::parse("Own.VizAssert", file).unwrap(), simple());
    let verdicts: Vec<_> = report.results.iter().map(|result| result.verdict).collect();
    assert_eq!(verdicts, [Proved, Proved, Proved, Proved, Proved, Violated]);
}
