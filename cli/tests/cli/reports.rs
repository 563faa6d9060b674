//! The reports for other tools, and what the shell and `man` are given.

use serde_json::json;

use crate::sandbox::Sandbox;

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
fn completions_and_the_man_page_know_the_flags() {
    let sandbox = Sandbox::new(&[]);
    assert!(sandbox.run("completions bash").output.contains("--update-baseline"));
    assert!(sandbox.run("man check").output.contains(r"update\-baseline"));
}
