//! What counts as seen, and as overlapping.

use boxproof_logic::Verdict::{Proved, Violated};

use crate::harness::{assert_verdict, described, result};

const NOTHING_IS_SEEN: &str = "forall t: not t.visible-text";

#[test]
fn hidden_text_is_not_seen() {
    for style in [
        "visibility: hidden",
        "opacity: 0",
        "color: transparent",
        "font-size: 0",
        "text-indent: -9999px",
        "position: absolute; top: -100px",
        "position: fixed; left: 100%",
        "height: 0; overflow: hidden",
        "height: 0; padding-top: 50px; overflow: hidden",
        "width: 1px; height: 1px; overflow: hidden",
        "position: absolute; clip: rect(1px, 1px, 1px, 1px)",
        "clip-path: inset(50%)",
        "text-indent: 100%; white-space: nowrap; contain: paint",
        "transform: scale(0)",
    ] {
        assert_verdict(&format!("<div style='{style}'><span>Text</span></div>"), NOTHING_IS_SEEN, Proved);
    }
}

#[test]
fn text_that_can_be_scrolled_to_is_seen() {
    for style in ["margin-top: 5000px", "margin-left: 5000px", "height: 20px; overflow: auto", "clip: rect(0, 0, 0, 0)"]
    {
        assert_verdict(
            &format!("<div style='{style}'><p style='padding-top: 500px'>Text</p></div>"),
            NOTHING_IS_SEEN,
            Violated,
        );
    }
}

#[test]
fn a_paragraph_that_scrolls_shows_text_from_outside_the_box_around_it() {
    let paragraph = "<p style='height: 20px; overflow: auto; text-indent: 50px; line-height: 300px'>Words that break in more than one way as it narrows</p>";
    assert_verdict(
        &format!("<div style='height: 20px; overflow: hidden'>{paragraph}</div>"),
        NOTHING_IS_SEEN,
        Violated,
    );
}

#[test]
fn overflow_does_not_clip_a_box_that_is_placed_from_further_out() {
    let body = |position| {
        format!(
            "<div style='height: 0; overflow: hidden; position: {position}'><p style='position: absolute'>Text</p></div>"
        )
    };
    assert_verdict(&body("static"), NOTHING_IS_SEEN, Violated);
    assert_verdict(&body("relative"), NOTHING_IS_SEEN, Proved);
}

#[test]
fn overlap_is_between_glyphs() {
    let stacked = |first, second| format!("<p style='height: 0'>{first}</p><p style='white-space: pre'>{second}</p>");
    assert_verdict(&stacked("a b", " x "), "overlapping-text", Proved);
    assert_verdict(&stacked("a b", "  x"), "overlapping-text", Violated);
    assert_verdict("<p style='line-height: 15px'>SALE<br>SALE</p>", "overlapping-text", Proved);
    assert_verdict("<p style='line-height: 15px'>gjpq<br>SALE</p>", "overlapping-text", Violated);
}

#[test]
fn a_sliding_glyph_overlaps_one_glyph_after_another() {
    let body = "<p id=a style='height: 0; margin-left: 400px; white-space: pre'>H         H</p><p id=b style='text-align: right'>H</p>";
    let result = result(body, "overlapping-text");
    let middles: Vec<_> =
        result.violations[0].ranges.iter().map(|range| (range.ends().iter().sum::<f64>() / 2.0).round()).collect();
    assert_eq!(middles, [412.0, 532.0], "{:?}", described(&result));
}

#[test]
fn text_that_is_cut_off_or_covered_overlaps_nothing() {
    for (first, second, verdict) in [
        ("", "", Violated),
        ("overflow: hidden", "", Proved),
        ("overflow: auto", "", Proved),
        ("", "background: white", Violated),
        ("", "background: white; position: relative", Proved),
        ("", "background: #fff8; position: relative", Violated),
        ("position: relative; z-index: 1", "background: white; position: relative", Violated),
    ] {
        assert_verdict(
            &format!("<p style='height: 30px; {first}'>One<br>Two</p><p style='{second}'>Two</p>"),
            "overlapping-text",
            verdict,
        );
    }
}
