//! Content as a parameter, and the spacing of text.

use std::time::Duration;

use boxproof_logic::layout::style::Variation;
use boxproof_logic::{Options, RuleResult, Verdict};

use crate::harness::{assert_verdict, result, result_with, simple};

fn varied(body: &str, rule: &str, variations: &[&str]) -> RuleResult {
    let variations = variations.iter().map(|text| text.parse().unwrap()).collect();
    result_with(body, rule, Options { variations, doubt_unmatched: true, ..simple() })
}

#[test]
fn longer_text_fails_up_to_its_longest_width() {
    // 25 characters of 12 px.
    let body = format!("<p class=price>{}</p>", "x".repeat(25));
    assert_eq!(varied(&body, "no-horizontal-scroll", &[".price:text=50%..105%"]).verdict, Verdict::Proved);
    let found = varied(&body, "no-horizontal-scroll", &[".price:text=100%..160%"]).violations.remove(0);
    assert!((found.ranges[0].ends()[1] - 479.5).abs() < 0.1, "{:?}", found.ranges);
    assert_eq!(found.variations[0].range, 160.0..=160.0);
    assert!((found.boxes[0].rect[2] - 480.0).abs() < 0.1);
}

#[test]
fn a_fault_between_the_ends_of_a_range_is_found() {
    let body = "<div style='height: 100px; overflow: hidden'><div class=ad></div><p>Text</p></div>";
    for (range, verdict) in [("0", Verdict::Proved), ("250", Verdict::Proved), ("0..250px", Verdict::Violated)] {
        assert_eq!(varied(body, "clipped-text", &[&format!(".ad:height={range}")]).verdict, verdict, "{range}");
    }
    let found = varied(body, "clipped-text", &[".ad:height=0..250px"]).violations.remove(0);
    assert!((75.0..95.0).contains(found.variations[0].range.start()), "{:?}", found.variations);
}

#[test]
fn container_queries_follow_a_varied_width() {
    let body = "<style>div { container-type: inline-size; width: 100px } \
        @container (width > 200px) { p { width: 5000px } }</style><div><p>x</p></div>";
    assert_eq!(varied(body, "no-horizontal-scroll", &["div:width=0..200px"]).verdict, Verdict::Proved);
    assert_eq!(varied(body, "no-horizontal-scroll", &["div:width=0..201px"]).verdict, Verdict::Violated);
}

#[test]
fn what_cannot_vary_is_not_proved() {
    let fluid = "<p style='font-size: 2vw'>Text</p>";
    for variation in ["p:text=100%..120%", "nav:height=0..10px"] {
        assert_eq!(varied(fluid, "no-horizontal-scroll", &[variation]).verdict, Verdict::Unknown, "{variation}");
    }
}

#[test]
fn a_variation_that_makes_no_sense_is_refused() {
    for text in
        ["p", "p:depth=1..2", "p:height=9..1px", "p:height=1..2em", "p:text=1..1.6", "p[:width=1", "p:width=nan"]
    {
        assert!(text.parse::<Variation>().is_err(), "{text}");
    }
    assert_eq!("a[href='x:y']:hover:HEIGHT = 1PX..2.5".parse::<Variation>().unwrap().range, 1.0..=2.5);
}

#[test]
fn each_spacing_reaches_the_limit_of_the_guideline() {
    let size = |body: &str, side: &str| {
        let rule = format!("with-text-spacing forall b: b in $(div) => b.{side} < 0 by b.{side}");
        result(&format!("<div style='float: left; font-size: 25px'>{body}</div>"), &rule).violations[0].amount.unwrap()
    };
    // Five letters of 15 px with 3 px each, and one space with 4 px.
    assert!((size("ab cd", "width") - 94.0).abs() < 0.1);
    assert!((size("<p>a</p>b", "height") - (37.5 + 50.0 + 37.5)).abs() < 0.1);
}

#[test]
fn spacing_short_of_the_limit_counts_too() {
    // The second word passes through the hole as the spacing grows, and is out of sight at either end.
    let body = "<div style='width: 6px; overflow: hidden'><pre style='margin: 0 0 0 -1000px; font: inherit'>\
        <span style='visibility: hidden'>xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx</span>W</pre></div>";
    assert_verdict(body, "clipped-text", Verdict::Proved);
    let at = result(body, "text-spacing").violations.remove(0).variations.remove(0);
    assert!((40.0..70.0).contains(at.range.start()), "{at:?}");
}

#[test]
fn a_layout_that_outlasts_the_time_limit_is_unknown() {
    let words: String = (0..3000).map(|index| "x".repeat(1 + index * index % 11) + " ").collect();
    let options = Options { timeout: Some(Duration::from_millis(300)), ..simple() };
    let result = result_with(&format!("<p>{words}</p>"), "with-text-spacing forall b: b.width >= 0", options);
    assert_eq!(result.reason.as_deref(), Some("the time limit of 0.3 s ran out"));
}
