//! `--confirm` and `--render` on local files.

use crate::sandbox::{Sandbox, WIDE};

/// What Chromium makes of each failure of a site with this page and this style sheet.
fn confirmations(body: &str, sheet: &str, flags: &str) -> Vec<String> {
    let page = format!("<!doctype html><link rel=stylesheet href=/main.css>{body}");
    let site = Sandbox::new(&[("site/deep/a.html", &page), ("site/main.css", sheet)]);
    let json = site.run_with_browser(&format!("check site --font-size 16 --confirm --format json {flags}")).json();
    let results = json["pages"].as_array().unwrap().iter().flat_map(|page| page["results"].as_array().unwrap());
    let findings = results.flat_map(|result| result["violations"].as_array().unwrap());
    findings.map(|finding| finding["confirmation"].as_str().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs Chromium"]
fn witnesses_are_replayed_with_their_variations_and_root_relative_urls() {
    let between = "p { width: 900px } @media (max-width: 767px), (min-width: 768px) { p { width: auto } }";
    let tight = "p { font: 20px/22px monospace; width: 5ch; height: 22px; overflow: hidden }";
    for (sheet, flags, answer) in [
        ("p { color: oklch(90% 0.05 200 / 80%) }", "--rules contrast", "confirmed"),
        (between, "--rules no-horizontal-scroll", "confirmed"),
        ("", "--rules reflow --vary p:width=0..900px", "confirmed"),
        (tight, "--rules text-spacing", "confirmed"),
        (tight, "--rules clipped-text --vary p:text=100%..160%", "untried"),
    ] {
        assert_eq!(confirmations("<p>Words</p>", sheet, flags), [answer], "{sheet} {flags}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_html_report_has_a_screenshot_of_a_confirmed_finding() {
    let run = Sandbox::new(&[("a.html", WIDE)]).run_with_browser("check a.html --confirm --format html");
    assert!(run.output.contains("confirmed in Chromium") && run.output.contains("data:image/png"), "{}", run.errors);
}

#[test]
#[ignore = "needs Chromium"]
fn the_scripts_of_local_files_run_on_request() {
    let script =
        "document.body.innerHTML = `<link rel=stylesheet href='${new URL('app.css', import.meta.url)}'><p>App`";
    let site = Sandbox::new(&[
        ("dist/index.html", "<!doctype html><script type=module src=/assets/app.js></script>"),
        ("dist/assets/app.js", script),
        ("dist/assets/app.css", "p { width: 700px }"),
    ]);
    let status = |arguments| site.run_with_browser(&format!("check --rules reflow {arguments}")).status;
    assert_eq!(["dist", "dist --render", "dist/index.html --render"].map(status), [3, 1, 1]);
}

#[test]
#[ignore = "needs Chromium"]
fn witnesses_are_replayed_with_the_media_features_that_chromium_can_emulate() {
    for (query, flags, answer) in [
        ("(prefers-color-scheme: dark)", "--media prefers-color-scheme=dark", "confirmed"),
        ("print", "--media type=print", "confirmed"),
        ("(hover: none) and (pointer: coarse)", "--media hover=none --media pointer=coarse", "confirmed"),
        ("(prefers-reduced-motion)", "--media prefers-reduced-motion=any", "confirmed"),
        ("(update: slow)", "--media update=slow", "untried"),
    ] {
        let sheet = format!("@media {query} {{ p {{ width: 700px }} }}");
        assert_eq!(confirmations("<p>Words</p>", &sheet, &format!("--rules reflow {flags}")), [answer], "{flags}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_scripts_of_a_rendered_page_run_again_at_the_witness() {
    let sheet = "const sheet = new CSSStyleSheet(); sheet.replaceSync('p { width: 700px }');";
    for (condition, answer) in [("true", "confirmed"), ("innerWidth > 700", "differs")] {
        let adopt = format!("{sheet} if ({condition}) document.adoptedStyleSheets = [sheet];");
        let body = format!("<body><script>document.body.innerHTML = '<p>App'; {adopt}</script>");
        assert_eq!(confirmations(&body, "", "--rules reflow --render"), [answer], "{condition}");
    }
}
