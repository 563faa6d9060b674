//! `boxproof check` on local files.

use serde_json::json;

use crate::sandbox::{FINE, Sandbox, WIDE};

fn site() -> Sandbox {
    Sandbox::new(&[
        ("fine.html", FINE),
        ("wide.html", WIDE),
        ("small.html", "<!doctype html><p style='font-size: 12px'>Small</p>"),
        ("unstyled.html", "<!doctype html><link rel=stylesheet href=gone.css>"),
        ("pictured.html", "<!doctype html><img src=gone.png>"),
        ("own.vl", "rule narrow: forall b: b in $(nav) => b.width < 500\nrule text-size: true"),
        ("own.vizassert", "(define-test (tall b) (=> (matches b (tag p)) (> (height b) 5)))"),
        ("broken.vl", "rule broken:\n  forall b: b.top * b.left > 0"),
        ("empty/notes.txt", ""),
    ])
}

#[test]
fn exit_statuses() {
    let site = site();
    for (arguments, status) in [
        ("fine.html", 0),
        ("small.html", 0),
        ("small.html --rules text-size", 1),
        ("small.html --rules text-size --set text-size.minimum=12", 0),
        ("wide.html", 1),
        ("wide.html --width 700..900", 0),
        ("unstyled.html", 3),
        ("unstyled.html wide.html", 1),
        ("gone.html wide.html", 2),
        ("fine.html --timeout 0.000000001", 3),
    ] {
        assert_eq!(site.run(&format!("check {arguments}")).status, status, "{arguments}");
    }
}

#[test]
fn bad_input_is_named() {
    let site = site();
    for (arguments, message) in [
        ("gone.html", "gone.html"),
        ("empty", "there is no HTML file in empty"),
        ("fine.html --assert gone.vl", "cannot read gone.vl"),
        ("fine.html --assert broken.vl", "broken.vl:2:13"),
        ("fine.html --assert empty/notes.txt", "there is no rule in empty/notes.txt"),
        ("fine.html --rules contrats", "did you mean `contrast`?"),
        ("fine.html --rules button-size", "--set 'button-size.selector=SELECTOR'"),
        ("fine.html --set text-size.minimun=1", "did you mean `minimum`?"),
        ("fine.html --set button-size.selector=a>>b", "is not a valid selector"),
        ("fine.html --width 900..300", "the lesser end comes first"),
        ("fine.html --font-size 16.5", "expected a whole number"),
        ("fine.html --fonts nowhere", "nowhere is not a folder"),
    ] {
        let run = site.run(&format!("check {arguments}"));
        assert!(run.status == 2 && run.errors.contains(message), "{arguments}: {}", run.errors);
    }
}

#[test]
fn a_missing_image_is_a_warning_and_a_missing_sheet_is_unknown() {
    let (image, sheet) = (site().run("check pictured.html"), site().run("check unstyled.html"));
    assert!(
        image.status == 0 && image.errors.starts_with("warning") && image.errors.contains("gone.png"),
        "{}",
        image.errors
    );
    assert!(sheet.output.contains("unknown") && sheet.output.contains("gone.css"), "{}", sheet.output);
}

#[test]
fn the_json_report() {
    let report = site().run("check wide.html --rules no-horizontal-scroll --font-size 16 --format json").json();
    assert_eq!((&report["format"], &report["pages"][0]["page"]), (&json!(1), &json!("wide.html")));
    let finding = json!({
        "level": "failure",
        "at": {"width": 509, "height": 800, "font_size": 16, "scrollbar": 0},
        "boxes": [{"selector": "nav", "xpath": "/html/body/nav", "line": 2, "rect": [0, 0, 700, 18]}],
        "ranges": [{"font_size": 16, "width": [320, 699.5]}],
        "amount": 191, "unit": "px", "needs_scrollbar": false,
        "declarations": [{"text": "width: 700px", "file": "wide.html", "line": 2}],
    });
    assert_eq!(
        report["pages"][0]["results"],
        json!([{"rule": "no-horizontal-scroll", "verdict": "violated", "violations": [finding]}])
    );
}

#[test]
fn the_text_report_says_what_where_and_by_how_much() {
    let output = site().run("check wide.html").output;
    for part in [
        "failure  no-horizontal-scroll",
        "nav (line 2)",
        "320–699.5 px wide, at any font size",
        "off by 191 px at 509×800 px",
    ] {
        assert!(output.contains(part), "no {part} in {output}");
    }
}

#[test]
fn a_page_cannot_drive_the_terminal() {
    let run = Sandbox::new(&[("page.html", "<p style='font-size: 9px'>a\u{1b}[2Jb</p><img src='\u{9b}x'>")])
        .run("check page.html");
    assert!(run.output.contains("[2Jb") && !(run.output + &run.errors).contains(['\u{1b}', '\u{9b}']));
}

#[test]
fn choosing_rules() {
    let verdicts = |flags| site().run(&format!("check wide.html --format json {flags}")).verdicts();
    assert_eq!(
        verdicts("--assert own.vl --assert own.vizassert"),
        ["narrow violated", "text-size proved", "tall proved"]
    );
    assert_eq!(verdicts("--assert own.vl --rules contrast,narrow"), ["contrast proved", "narrow violated"]);
    assert_eq!(verdicts("--rules none"), [""; 0]);
    assert_eq!(verdicts("--rules all").len(), 18);
    assert_eq!(verdicts("--set button-size.selector=nav").last().unwrap(), "button-size violated");
}

#[test]
fn a_sweep_passes_and_never_proves() {
    let run = site().run(
        "check wide.html --sweep --width 690..710 --font-size 16 --rules contrast,no-horizontal-scroll --format json",
    );
    assert_eq!(run.verdicts(), ["contrast passed", "no-horizontal-scroll violated"]);
    assert_eq!(
        run.json()["pages"][0]["results"][1]["violations"][0]["ranges"],
        json!([{"font_size": 16, "width": [690, 699]}])
    );
}

#[test]
fn a_folder_is_its_html_files_in_order() {
    let site = Sandbox::new(&[("site/b.HTM", FINE), ("site/a/é #1.html", WIDE), ("site/style.css", "")]);
    assert_eq!(site.run("check site --jobs 1 --format json --output report.json").output, "");
    let report: serde_json::Value =
        serde_json::from_slice(&std::fs::read(site.0.path().join("report.json")).unwrap()).unwrap();
    let pages: Vec<_> = report["pages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|page| page["page"].as_str().unwrap().replace('\\', "/"))
        .collect();
    assert_eq!(pages, ["site/a/é #1.html", "site/b.HTM"]);
}

#[test]
#[ignore = "needs z3"]
fn z3_agrees_with_the_dumped_queries() {
    let site = Sandbox::new(&[("page.html", include_str!("../../../docs/examples/broken.html"))]);
    site.run("check page.html --font-size 16..17 --dump-smt queries");
    let mut answers = std::collections::BTreeSet::new();
    for entry in site.0.path().join("queries").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let answer =
            String::from_utf8(std::process::Command::new("z3").arg(&path).output().expect("z3 is installed").stdout)
                .unwrap();
        assert!(
            std::fs::read_to_string(&path).unwrap().contains(&format!("(set-info :status {})", answer.trim())),
            "{answer}"
        );
        answers.insert(answer);
    }
    assert_eq!(answers.len(), 2, "some queries are satisfiable and some are not");
}

#[test]
fn the_examples_are_as_the_docs_say() {
    let site = Sandbox::new(&[
        ("broken.html", include_str!("../../../docs/examples/broken.html")),
        ("repaired.html", include_str!("../../../docs/examples/repaired.html")),
        ("shop.vl", include_str!("../../../docs/examples/shop.vl")),
    ]);
    let broken = site.run("check broken.html --format json").verdicts();
    assert_eq!(broken[..2], ["no-horizontal-scroll violated", "overlapping-text violated"]);
    let repaired = site.run("check repaired.html --assert shop.vl --rules default --format json").verdicts();
    let (proved, others): (Vec<_>, Vec<_>) = repaired.into_iter().partition(|verdict| verdict.ends_with(" proved"));
    assert_eq!((proved.len(), &others[..]), (18, &["stray-wrap violated".to_owned()][..]));
}
