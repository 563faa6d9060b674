//! `boxproof layout` and `boxproof rules`.

use serde_json::json;

use crate::sandbox::{Sandbox, WIDE};

#[test]
fn layout_lists_every_element() {
    let elements = json!([
        {"tag": "html", "rect": [0, 0, 500, 18]},
        {"tag": "head", "rect": null},
        {"tag": "body", "rect": [0, 0, 500, 18]},
        {"tag": "nav", "rect": [0, 0, 700, 18]},
    ]);
    let run = Sandbox::new(&[("page.html", WIDE)]).run("layout page.html --width 500");
    assert_eq!(run.json(), json!({"format": 1, "elements": elements, "unsupported": []}));
}

#[test]
fn text_stays_text_in_a_picture() {
    let output =
        Sandbox::new(&[("page.html", "<p>&lt;script&gt; &amp; more</p>")]).run("layout page.html --format svg").output;
    assert!(output.starts_with("<svg") && output.contains(">&lt;script&gt; &amp; more</text>"), "{output}");
}

#[test]
fn every_rule_is_listed_shown_and_in_the_manual() {
    let sandbox = Sandbox::new(&[]);
    let list = sandbox.run("rules").output;
    assert!(list.lines().count() >= 14);
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        assert!(sandbox.run(&format!("rules {name}")).output.contains(&format!("rule {name}")));
        assert!(
            include_str!("../../../docs/rules.md").contains(&format!("| `{name}` |")),
            "{name} is not in the manual"
        );
    }
    assert_eq!(sandbox.run("rules nothing").status, 2);
}
