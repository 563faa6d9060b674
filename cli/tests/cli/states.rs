//! `--media` and `--state`.

use crate::sandbox::Sandbox;

const PAGE: &str = "<!doctype html><style>
    @media (prefers-color-scheme: dark) { p { width: 3000px } }
    li ul { display: none; width: 3000px } li:hover ul { display: block }
    </style><p>Text</p><nav><ul><li>Menu<ul><li>Item</ul></ul></nav>";

fn verdicts(flags: &str) -> Vec<(String, String)> {
    let run = Sandbox::new(&[("page.html", PAGE)])
        .run(&format!("check page.html --rules no-horizontal-scroll --format json {flags}"));
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    run.json()["pages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|page| (text(&page["page"]), text(&page["results"][0]["verdict"])))
        .collect()
}

#[test]
fn a_media_feature_or_a_state_changes_what_is_proved() {
    assert_eq!(verdicts("")[0].1, "proved");
    assert_eq!(verdicts("--media prefers-color-scheme=dark")[0].1, "violated");
    assert_eq!(verdicts("--state nav>ul>li:hover")[0].1, "violated");
}

#[test]
fn any_checks_each_value() {
    let expected =
        [("page.html (prefers-color-scheme=light)", "proved"), ("page.html (prefers-color-scheme=dark)", "violated")];
    assert_eq!(
        verdicts("--media prefers-color-scheme=any"),
        expected.map(|(page, verdict)| (page.to_owned(), verdict.to_owned()))
    );
}

#[test]
fn an_unknown_value_is_refused_with_the_known_ones() {
    let run = Sandbox::new(&[("page.html", PAGE)]).run("check page.html --media hover=maybe");
    assert_eq!(run.status, 2);
    assert!(run.errors.contains("hover, none and any"), "{}", run.errors);
}
