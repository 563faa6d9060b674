//! Each built-in rule against the two pages beside it.

use std::path::Path;

use boxproof_logic::{Level, Options, Rule, Verdict};

use crate::harness::{assert_verdict, described, result, result_with, run, simple, site};

#[test]
fn each_rule_proves_one_page_and_refutes_another() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("rules");
    let rules = Rule::built_in();
    assert_eq!(rules.len(), folder.read_dir().unwrap().count(), "every rule's folder is built in");
    for mut rule in rules {
        if rule.missing_parameters().next().is_some() {
            rule.set("selector", ".subject").unwrap();
        }
        assert!(
            rule.summary().ends_with('.') && rule.file_text().contains("Guideline:"),
            "{} is documented",
            rule.name()
        );
        for verdict in [Verdict::Proved, Verdict::Violated] {
            let html = std::fs::read_to_string(folder.join(rule.name()).join(format!("{verdict}.html"))).unwrap();
            let result =
                run(&site(&html, Vec::new()), std::slice::from_ref(&rule), Options::default()).results.remove(0);
            assert_eq!((result.verdict, &result.reason), (verdict, &None), "{result:#?}");
        }
    }
}

#[test]
fn spaces_that_hang_make_nothing_scroll() {
    let word = "a".repeat(26);
    for (text, verdict) in [
        (format!("{word}     b"), Verdict::Proved),
        (format!("{word}\t\t"), Verdict::Proved),
        (format!("{word}\u{3000}\u{3000}b"), Verdict::Proved),
        (format!("<span style='border: solid'>{word}<span>   </span>  </span>b"), Verdict::Proved),
        (format!("<span>{word}a     </span>b"), Verdict::Violated),
        (format!("<span style='white-space: pre'>{word}     </span>"), Verdict::Violated),
    ] {
        for direction in ["ltr", "rtl"] {
            let body = format!(
                "<html dir={direction}><p style='white-space: pre-wrap; unicode-bidi: bidi-override'>{text}</p>"
            );
            assert_verdict(&body, "no-horizontal-scroll", verdict);
        }
    }
}

#[test]
fn only_what_makes_the_window_scroll_counts() {
    let wide = "width: 500px; height: 10px";
    for (body, verdict) in [
        (format!("<div style='{wide}; visibility: hidden'></div>"), Verdict::Violated),
        (
            format!("<div style='overflow: hidden; height: 10px'><div style='{wide}; position: absolute'></div></div>"),
            Verdict::Violated,
        ),
        (format!("<html dir=rtl><div style='{wide}'></div>"), Verdict::Violated),
        (format!("<div style='{wide}; position: fixed'></div>"), Verdict::Proved),
        (format!("<div style='{wide}; margin-left: -300px'></div>"), Verdict::Proved),
        (format!("<div style='{wide}; position: absolute; top: -10px'></div>"), Verdict::Proved),
        (format!("<body style='overflow-x: hidden'><div style='{wide}'></div>"), Verdict::Proved),
        (format!("<div style='contain: paint'><div style='{wide}'></div></div>"), Verdict::Proved),
        (format!("<div style='contain: layout'><div style='{wide}'></div></div>"), Verdict::Proved),
        (format!("<div style='contain: layout; {wide}'></div>"), Verdict::Violated),
        ("<div style='width: 500px'></div>".to_owned(), Verdict::Proved),
    ] {
        assert_verdict(&body, "no-horizontal-scroll", verdict);
    }
}

#[test]
fn a_fault_that_needs_a_scrollbar_says_so() {
    let body = "<div style='width: 100vw; height: 600px'></div>";
    let found =
        result_with(body, "no-horizontal-scroll", Options { scrollbars: vec![0, 15], ..simple() }).violations.remove(0);
    assert_eq!((found.needs_scrollbar, found.at.scrollbar, found.amount), (true, 15, Some(15.0)));
    assert!(found.at.height < 600.0);
}

#[test]
fn a_fault_only_in_windows_narrow_for_the_font_is_advice() {
    let options = || Options { font_size: 16..=32, ..simple() };
    let level = |width| {
        result_with(
            &format!("<div style='font-size: 1rem; width: {width}em'>x</div>"),
            "no-horizontal-scroll",
            options(),
        )
        .violations[0]
            .level
    };
    assert_eq!((level(19), level(21)), (Level::Advice, Level::Failure));
}

#[test]
fn controls_need_only_be_reachable_up_to_twice_the_font_size() {
    let body = "<a href=x style='position: relative; left: calc(30px - 1rem)'>A link</a>";
    let result = result_with(body, "interactive-onscreen", Options { font_size: 16..=40, ..simple() });
    assert_eq!(result.violations[0].ranges.iter().map(|range| range.font_size).collect::<Vec<_>>(), [31, 32]);
}

#[test]
fn a_small_heading_is_one_finding_however_many_outgrow_it() {
    let body = format!("<h1 style='font-size: 10px'>Top</h1>{}", "<h2>Lower</h2><h3>Lowest</h3>".repeat(20));
    assert_eq!(described(&result(&body, "heading-size")).len(), 1);
}

#[test]
fn a_line_is_too_long_from_the_width_at_which_its_81st_character_fits() {
    let result = result(&format!("<p>{}</p>", "x ".repeat(100)), "line-width");
    let [from, to] = result.violations[0].ranges[0].ends();
    assert!((from - 81.0 * 12.0).abs() < 0.2 && to == 1920.0, "{from} to {to}");
}

#[test]
fn deliberate_cuts_are_not_clipped_text() {
    for (style, verdict) in [
        ("overflow: hidden", Verdict::Violated),
        ("overflow: hidden; text-overflow: ellipsis", Verdict::Proved),
        ("overflow: auto", Verdict::Proved),
        ("overflow: hidden; height: 0", Verdict::Proved),
        ("overflow: hidden; width: 1px; height: 1px", Verdict::Proved),
    ] {
        let body = format!("<div style='overflow: auto'><p style='width: 40px; {style}'>Unbreakable</p></div>");
        assert_verdict(&body, "clipped-text", verdict);
    }
}

#[test]
fn target_size_has_the_exceptions_of_the_guideline() {
    for (body, verdict) in [
        ("<input type=checkbox><input type=checkbox>", Verdict::Proved),
        ("<style>input { width: 14px }</style><input type=checkbox><input type=checkbox>", Verdict::Violated),
        ("<a href=a>a</a><a href=b>b</a>", Verdict::Proved),
        ("<style>a { display: inline-block }</style><a href=a>a</a><a href=b>b</a>", Verdict::Violated),
    ] {
        assert_verdict(body, "target-size", verdict);
    }
}

#[test]
fn only_an_opaque_box_on_top_obscures() {
    for (style, verdict) in
        [("", Verdict::Violated), ("z-index: -1", Verdict::Proved), ("opacity: 0.5", Verdict::Proved)]
    {
        let body = format!("<a href=a>Help</a><p style='position: absolute; inset: 0; background: red; {style}'>");
        assert_verdict(&body, "obscured-control", verdict);
    }
}

#[test]
fn a_wider_window_must_have_the_boxes_and_part_them() {
    let pair = |extra: &str| {
        format!(
            "<style>p {{ position: absolute; width: 200px; height: 9px }} {extra}</style><p></p><p id=b style='right: 0'>"
        )
    };
    assert_eq!(result(&pair(""), "element-collision").violations[0].ranges[0].ends(), [320.0, 399.0]);
    assert_eq!(result(&pair(""), "element-collision").violations[0].ranges[0].bounds(), [320.0, 399f64.next_down()]);
    assert_verdict(&pair("#b { left: 0 }"), "element-collision", Verdict::Proved);
    assert_verdict(&pair("@media (width > 350px) { #b { display: none } }"), "element-collision", Verdict::Proved);
    let gap = result(&pair("@media (350.5px < width < 351px) { #b { top: 50px } }"), "element-collision");
    assert_eq!(gap.violations[0].ranges[0].ends(), [320.0, 350.5]);
}

#[test]
fn a_wider_window_need_only_cure_at_one_height() {
    // The box is 500 px high up to 600 px of width and 300 px beyond, in a container half as high as the window.
    let body = "<style>div { height: 50vh; background: red } p { margin: 0; height: 300px; background: blue }
        @media (width <= 600px) { p { height: 500px } }</style><div><p></div>";
    assert_eq!(result(body, "element-protrusion").violations[0].ranges[0].ends()[0], 320.0);
    let by_query = "<style>div { height: 100px; background: red } p { margin: 0; height: 50px }
        @media (width <= 600px), (height <= 500px) { p { height: 300px } }</style><div><p></div>";
    assert_eq!(result(by_query, "element-protrusion").violations[0].ranges[0].ends()[0], 320.0);
}

#[test]
fn a_container_that_scrolls_is_exempt_only_with_a_scrollbar() {
    let page =
        |extra: &str| format!("<style>div {{ overflow: auto }} {extra}</style><div><p style='width: 500px'>Text");
    assert_verdict(&page(""), "element-protrusion", Verdict::Proved);
    for hidden in ["div { scrollbar-width: none }", "div::-webkit-scrollbar { display: none }"] {
        assert_verdict(&page(hidden), "element-protrusion", Verdict::Violated);
    }
}

#[test]
fn a_span_is_not_cut_short_by_the_widths_to_check() {
    let body = "<style>@media (width > 321px) { p { margin: 1px } }</style><p>Text";
    assert_verdict(body, "small-range", Verdict::Proved);
}

#[test]
fn nothing_is_proved_of_a_page_that_scripts_have_yet_to_fill() {
    let shell = "<div id=app></div><noscript>Enable scripts</noscript><script src=app.js></script>";
    assert_verdict(shell, "contrast", Verdict::Unknown);
    assert_verdict(&format!("{shell}<p>Text"), "contrast", Verdict::Proved);
}

#[test]
fn a_selector_that_matches_nothing_proves_nothing() {
    let options = || Options { doubt_unmatched: true, ..simple() };
    let verdict = |text| result_with("<nav>Menu</nav>", text, options()).verdict;
    assert_eq!(verdict("forall b: b in $(nva) => b.width > 0"), Verdict::Unknown);
    assert_eq!(verdict("forall b: b in $(nav) or b.interactive => b.width > 0"), Verdict::Proved);
}

#[test]
fn a_rule_whose_windows_are_left_out_is_not_proved() {
    let page = crate::harness::page("<div style='width: 500px; height: 10px'></div>");
    let mut rule = crate::harness::rule("reflow");
    let verdict = |rule: &Rule, options| run(&page, std::slice::from_ref(rule), options).results[0].verdict;
    let wide = || Options { width: 400.0..=900.0, ..simple() };
    assert_eq!(verdict(&rule, simple()), Verdict::Violated);
    assert_eq!(verdict(&rule, wide()), Verdict::Skipped);
    assert_eq!(verdict(&rule, Options { font_size: 20..=24, ..simple() }), Verdict::Skipped);
    rule.promote();
    assert_eq!(verdict(&rule, wide()), Verdict::Unknown);
}

#[test]
fn a_line_that_is_cut_off_whole_is_clipped_text() {
    assert_verdict(
        "<p style='width: 60px; height: 30px; overflow: hidden'>Two lines</p>",
        "clipped-text",
        Verdict::Violated,
    );
}

#[test]
fn only_an_item_of_a_row_can_stray() {
    let style = "<style>i, input, button { display: inline-block; width: 150px; height: 20px }</style>";
    for (body, verdict) in [
        ("<i></i><i></i><i></i>", Verdict::Violated),
        ("<center><input><input><button>Go</button></center>", Verdict::Violated),
        ("<i></i><br><i></i><i></i>", Verdict::Proved),
        ("<i></i><i></i>a<i></i>", Verdict::Proved),
    ] {
        assert_verdict(&format!("{style}{body}"), "stray-wrap", verdict);
    }
}

#[test]
fn what_nobody_would_notice_raises_no_alarm() {
    let cut = |width: u32| format!("<p style='overflow: hidden; width: {width}px'>____</p>");
    let faint = |attribute| format!("<label style='color: #ccc'><input type=checkbox {attribute}>Option</label>");
    let covered = |overflow| {
        format!(
            "<div style='height: 30px; overflow: {overflow}'>Rows<br><a href=x>link</a></div>
             <div style='height: 60px; background: white; position: relative'></div>"
        )
    };
    let sticking_out = |paint| format!("<div style='width: 50%; {paint}'><p style='width: 164px'>a</p></div>");
    let beside = |paint| {
        format!(
            "<style>@media (width > 600px) {{ #a {{ top: 99px }} }}</style>
             <p id=a style='position: absolute'>a</p><p style='padding-left: 40px; {paint}'>b</p>"
        )
    };
    for (rule, harmless, harmful) in [
        ("clipped-text", cut(47), cut(45)),
        ("contrast", faint("disabled"), faint("")),
        ("contrast", "<p style='color: #ccc'>| ★".to_owned(), "<p style='color: #ccc'>| 5".to_owned()),
        ("obscured-control", covered("auto"), covered("visible")),
        ("element-protrusion", sticking_out(""), sticking_out("background: pink")),
        ("element-collision", beside(""), beside("background: pink")),
    ] {
        assert_verdict(&harmless, rule, Verdict::Proved);
        assert_verdict(&harmful, rule, Verdict::Violated);
    }
}
