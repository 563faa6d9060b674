//! How failures become findings.

use std::time::Duration;

use boxproof_logic::layout::View;
use boxproof_logic::{Method, Options, Verdict};

use crate::harness::{described, page, result, result_with, rule, run, simple};

#[test]
fn the_outermost_offender_is_the_finding() {
    let body = "<div id=outer style='width: 500px'><p>Text</p><p id=wider style='width: 600px'>More</p></div>";
    assert_eq!(described(&result(body, "no-horizontal-scroll")), ["#outer [320, 999/2]", "#wider [320, 1199/2]"]);
}

#[test]
fn a_finding_joins_its_media_cells() {
    let body = "<style>p { width: 700px } @media (min-width: 500px) { p { color: red } } @media (width > 900px) { p { width: 1000px } }</style><p>x</p>";
    assert_eq!(described(&result(body, "no-horizontal-scroll")), ["p [320, 1399/2] (900, 1999/2]"]);
}

#[test]
fn the_witness_is_whole_and_in_the_middle() {
    let found = result("<p>x</p>", "forall b: b in $(p) => not 400.5 < b.width < 411").violations.remove(0);
    assert_eq!(found.at, View { width: 405.0, height: 800.0, font_size: 16, scrollbar: 0 });
    assert_eq!(found.boxes[0].rect, [0.0, 0.0, 405.0, 30.0]);
}

#[test]
fn a_failure_between_whole_widths_is_proved_and_not_swept() {
    let text = "not 400.25 < root.width < 400.5";
    assert!((400.25..400.5).contains(&result("", text).violations[0].at.width));
    assert_eq!(
        result_with("", text, Options { method: Method::Sweep, width: 390.0..=410.0, ..simple() }).verdict,
        Verdict::Passed
    );
}

#[test]
fn a_failure_at_one_width_and_height_is_found() {
    let found = result("", "abs(root.width - 1057) + abs(root.height - 846) > 0.3").violations.remove(0);
    assert_eq!((found.at.width, found.at.height), (1057.0, 846.0));
}

#[test]
fn a_query_on_the_shape_of_the_window_is_respected() {
    let body = "<style>@media (orientation: portrait) { p { width: 5000px } }</style><p>x</p>";
    assert_eq!(described(&result(body, "no-horizontal-scroll")), ["p [320, 1080]"]);
}

#[test]
fn a_rule_that_alone_reads_the_font_size_sees_each_one() {
    let result = result_with("<p>x</p>", "root.font-size != 19", Options { font_size: 16..=32, ..simple() });
    assert_eq!(result.violations[0].ranges.iter().map(|range| range.font_size).collect::<Vec<_>>(), [19]);
}

#[test]
fn one_rendering_can_be_evaluated() {
    let at = |width| {
        result_with(
            "<p style='width: 500px'>x</p>",
            "no-horizontal-scroll",
            Options::at(View { width, ..View::default() }),
        )
    };
    assert_eq!((at(480.0).violations[0].amount, at(500.0).verdict), (Some(20.0), Verdict::Proved));
}

#[test]
fn running_out_of_time_is_unknown() {
    let result = result_with("<p>x</p>", "true", Options { timeout: Some(Duration::ZERO), ..simple() });
    assert_eq!((result.verdict, result.reason.as_deref()), (Verdict::Unknown, Some("the time limit of 0 s ran out")));
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let document = page(
        "<style>p { font-size: 1rem; height: 30px } @media (min-width: 40em) { p { width: 45em } }</style><p>Some words that wrap in a narrow window and spill</p><p>Next</p>",
    );
    let rules = ["no-horizontal-scroll", "overlapping-text"].map(rule);
    let [one, four] =
        [1, 4].map(|jobs| run(&document, &rules, Options { jobs: Some(jobs), ..Options::default() }).results);
    assert!(one.iter().all(|result| result.verdict == Verdict::Violated));
    assert_eq!(one, four);
}

#[test]
fn the_causes_are_the_lengths_that_the_amount_is_made_of() {
    let body = "<style>nav { display: flex; column-gap: 40px; padding-top: 300px; margin-right: 90px }\n\
        nav > * { flex: none; height: 20px } a { width: 280px; min-width: 200px } b { width: 60px }</style>\
        <nav><a></a><b></b></nav>";
    let causes = |rule| {
        let found = result(body, rule).violations.remove(0);
        found.declarations.iter().map(|source| (source.text.clone(), source.line)).collect::<Vec<_>>()
    };
    let expected = [("width: 280px", 2), ("width: 60px", 2), ("column-gap: 40px", 1)];
    assert_eq!(causes("no-horizontal-scroll"), expected.map(|(text, line)| (text.to_owned(), line)));
    assert_eq!(causes("forall b: b in $(b) => b.top < 100"), [("padding-top: 300px".to_owned(), 1)]);
}

#[test]
fn a_clash_that_changes_no_style_is_no_small_range() {
    let page = |wide| {
        format!(
            "<style>@media (max-width: 700px) {{ p {{ width: 1px }} }} @media (min-width: 700px) {{ p {{ {wide} }} }}</style><p>"
        )
    };
    assert_eq!(result(&page("width: 2px"), "small-range").verdict, Verdict::Proved);
    assert_eq!(described(&result(&page("height: 2px"), "small-range")), ["html [700, 700]"]);
}

#[test]
fn each_of_very_many_selectors_finds_its_own_element() {
    let body: String = (0..150).map(|index| format!("<p id=p{index}>x</p>")).collect();
    let rules: Vec<_> = (0..150).map(|index| rule(&format!("forall b: b in $(#p{index}) => b.width < 0"))).collect();
    for (index, result) in run(&page(&body), &rules, simple()).results.iter().enumerate() {
        assert_eq!(described(result), [format!("#p{index} [320, 1920]")]);
    }
}

#[test]
fn text_that_fails_only_on_the_first_line_fails_only_where_it_is_there() {
    let body = format!(
        "<style>p::first-line {{ font-size: 10px }} b {{ font: inherit }}</style><p>{} <b>late</b></p>",
        "x".repeat(60)
    );
    let found = result(&body, "forall t: t inside $(b) and t.has-contents => t.font-size > 14");
    let [from, to] = found.violations[0].ranges[0].ends();
    assert!((from - 65.0 * 6.0).abs() < 0.2 && to == 1920.0, "{from} to {to}");
}

#[test]
fn among_many_breakpoints_the_one_that_fails_is_blamed() {
    let query = |step: u32| {
        let width = if step == 7 { 2000 } else { 100 + step };
        format!("@media (min-width: {}px) {{ p {{ width: {width}px }} }}\n", 400 + 10 * step)
    };
    let body = format!("<style>p {{ width: 90px }} {}</style><p>Text", (0..20).map(query).collect::<String>());
    let violation = &result(&body, "no-horizontal-scroll").violations[0];
    assert_eq!(violation.ranges[0].bounds(), [470.0, 480f64.next_down()]);
    assert_eq!(violation.declarations[0].text, "width: 2000px");
}
