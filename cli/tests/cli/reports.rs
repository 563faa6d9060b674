//! The reports for other tools, and what the shell and `man` are given.

use serde_json::json;

use crate::sandbox::{Sandbox, WIDE};

fn report(format: &str) -> String {
    let page = "<!doctype html>\n<p style='white-space: nowrap; margin-left: 300px'>&lt;script>\"&amp;\u{1b}[x](y)</p>";
    let run =
        Sandbox::new(&[("é&.html", page)]).run(&format!("check é&.html gone.html --rules reflow --format {format}"));
    assert!(!run.output.contains('\u{1b}'));
    run.output
}

#[test]
fn sarif_places_each_finding() {
    let run = &serde_json::from_str::<serde_json::Value>(&report("sarif")).unwrap()["runs"][0];
    let result = &run["results"][0];
    let place = json!({"artifactLocation": {"uri": "%C3%A9%26.html"}, "region": {"startLine": 2}});
    assert_eq!((&result["level"], &result["locations"][0]["physicalLocation"]), (&json!("error"), &place));
    assert!(result["message"]["text"].as_str().unwrap().contains(r"\[x\](y)"));
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn junit_is_xml_with_a_case_for_each_rule() {
    let text = report("junit");
    let tree = roxmltree::Document::parse(&text).unwrap();
    let all = |tag| tree.descendants().filter(|node| node.has_tag_name(tag)).collect::<Vec<_>>();
    assert_eq!((all("testcase").len(), all("error").len()), (2, 1));
    assert!(all("failure")[0].text().unwrap().contains("<script>\"&"));
}

#[test]
fn html_has_a_map_and_a_picture_and_keeps_text_as_text() {
    let text = report("html");
    assert!(
        text.matches("<svg").count() == 2 && text.contains("&lt;script&gt;") && !text.contains("<script"),
        "{text}"
    );
}

#[test]
fn every_finding_has_a_picture_and_neighbours_share_what_is_drawn() {
    let line = |nth| format!("<div style='height: 20px; color: #cccc{nth:02}'>Faint {nth}.</div>");
    let page = format!("<!doctype html>{}", (0..60).map(line).collect::<String>());
    let text = Sandbox::new(&[("a.html", &page)]).run("check a.html --rules contrast --format html").output;
    assert_eq!(text.matches("<figure>").count(), 60);
    for (nth, figure) in text.split("<figure>").skip(1).enumerate() {
        let reference = figure.split_once("<use href=\"#").and_then(|(_, rest)| rest.split_once('"'));
        let strip = reference.map_or(figure, |(id, _)| text.split_once(&format!("<g id=\"{id}\"")).unwrap().1);
        let words = format!(">Faint {nth}.</text>");
        assert!(strip.split_once("</g>").unwrap().0.contains(&words) && text.matches(&words).count() <= 4, "{nth}");
    }
}

#[test]
fn completions_and_the_man_page_know_the_flags() {
    let sandbox = Sandbox::new(&[]);
    assert!(sandbox.run("completions bash").output.contains("--update-baseline"));
    assert!(sandbox.run("man check").output.contains(r"update\-baseline"));
}

#[test]
fn one_cause_is_shown_once_to_people_and_in_full_to_programs() {
    let page =
        format!("{WIDE}<style>i {{ color: #ccc }}</style>\n<i>a</i>\n<i>b</i> <i>b</i>\n<i style='color: #ddd'>c</i>");
    let site = Sandbox::new(&[("a.html", &page)]);
    for format in ["text", "html"] {
        let report = site.run(&format!("check a.html --format {format}")).output;
        for words in ["3 failures", "reflow", "and 2 more with the same cause, at line 4"] {
            assert_eq!(report.matches(words).count(), 1, "{words}: {report}");
        }
        assert!(!report.contains("line 4, 4"), "{report}");
    }
    assert_eq!(site.run("check a.html --format json").output.matches(r#""level":"failure""#).count(), 6);
}

#[test]
fn faults_that_only_a_scrollbar_causes_are_found_by_default_and_named() {
    for style in ["div { width: 100vw }", "@media (min-width: 768px) { div { width: 768px } }"] {
        let page = format!("<!doctype html><style>{style}</style><body style='margin: 0; height: 2000px'><div>a</div>");
        let run = Sandbox::new(&[("a.html", &page)]).run("check a.html");
        assert!(run.status == 1 && run.output.contains("only with a scrollbar"), "{}", run.output);
    }
}

#[test]
fn nothing_from_a_page_becomes_markup_or_drives_a_terminal() {
    let odd = "<img src=x>\u{1b}[2J\u{9b}]]>";
    let page = format!(
        "<!doctype html><link rel=stylesheet href='{odd}'><style>p {{ font-family: '{odd}'; width: 700px }}</style>
         <p id='{odd}' style='color: /*{odd}*/ #eee'>{}",
        odd.replace('<', "&lt;")
    );
    let site = Sandbox::new(&[("a.html", &page), ("b.html", &page.replacen("stylesheet", "icon", 1))]);
    for format in ["text", "json", "sarif", "junit", "html"] {
        let run = site.run(&format!("check a.html b.html --vary [title='<img>']:height=1..2px --format {format}"));
        let plain = site.run(&format!("check b.html --format {format}"));
        assert_eq!(plain.status, 1);
        let all = [run.output, plain.output].concat();
        assert!(![&all, &run.errors, &plain.errors].iter().any(|it| it.contains(['\u{1b}', '\u{9b}'])), "{all}");
        assert!(!["junit", "html"].contains(&format) || !all.contains("<img") && !all.contains("]]>"), "{all}");
    }
}

#[test]
#[ignore = "needs check-jsonschema, and the SARIF 2.1.0 schema at $SARIF_SCHEMA"]
fn sarif_is_valid_against_its_schema() {
    let odd = "<!doctype html><link rel=stylesheet href=gone.css><p>Unknown";
    let mixed = format!("{WIDE}<p style='font-size: 9px; background: linear-gradient(black, white)'>Advice and review");
    let site = Sandbox::new(&[("é &.html", &mixed), ("odd.html", odd), ("own.vl", "rule never: false")]);
    site.run("check . gone.html --rules default --assert own.vl --format sarif --output out.json");
    let mut validator = std::process::Command::new("check-jsonschema");
    validator
        .args(["--regex-variant", "nonunicode", "--schemafile"])
        .arg(std::env::var_os("SARIF_SCHEMA").unwrap())
        .arg(site.0.path().join("out.json"));
    assert!(validator.status().unwrap().success());
}
