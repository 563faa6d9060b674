use crate::*;

fn reported(css: &str) -> Vec<String> {
    let style = style(&format!("<style>{css}</style><main><p id=t></main>"));
    let mut texts: Vec<_> = style.unsupported.iter().map(|entry| entry.source.text.clone()).collect();
    texts.dedup();
    texts
}

#[test]
fn what_could_move_or_recolour_a_box_is_reported() {
    for (css, text) in [
        ("p { shape-outside: circle() }", "shape-outside: circle()"),
        ("main { writing-mode: vertical-rl }", "writing-mode: vertical-rl"),
        ("main { text-wrap: pretty } p { white-space: normal }", "text-wrap: pretty"),
        ("p { width: round(50%, 8px) }", "width: round(50%, 8px)"),
        ("p { --w: anchor(top); top: var(--w) }", "top: var(--w)"),
        ("p { transform: rotateX(30deg) }", "transform: rotateX(30deg)"),
        ("@container style(--a: 1) { p { width: 0 } }", "@container { width: 0 }"),
        ("@container style(--a: 1) { main { --w: 0 } } p { width: var(--w) }", "@container { --w: 0 }"),
        ("@container style(--a: 1) { p::after { content: 'x' } }", "@container { content: 'x' }"),
        ("@scope (main) { :scope > p { width: 0 } }", "@scope { width: 0 }"),
        ("@scope (main) { p { color: #eee } }", "@scope { color: #eee }"),
        ("main { color: contrast-color(red) }", "color: contrast-color(red)"),
        ("@container (width > 40ch) { p { width: 0 } }", "@container { width: 0 }"),
        ("@container (width > calc(1px + 9vmin)) { p { width: 0 } }", "@container { width: 0 }"),
        ("@counter-style own { system: cyclic; symbols: x } p { list-style: own }", "list-style: own"),
    ] {
        assert_eq!(reported(css), [text], "{css}");
    }
}

#[test]
fn what_loses_is_dropped_or_bears_on_no_rule_is_not() {
    for css in [
        "p { shape-outside: circle() } #t { shape-outside: none }",
        "main { writing-mode: vertical-rl } p { writing-mode: horizontal-tb }",
        "main { shape-outside: circle() }",
        "p { writing-mode: sideways; -moz-box-flex: 1; width: expression(1); box-shadow: 0 0 red; zoom: 1 }",
        "p { background: paint(stripes) }",
        "@container style(--a: 1) { p { width: 0; cursor: help } } #t { width: 1px }",
    ] {
        assert_eq!(reported(css), [""; 0], "{css}");
    }
}

#[test]
fn automatic_hyphens_warn_where_a_browser_could_have_a_dictionary() {
    let warnings = |html| {
        let document = page(html);
        style_in(&document);
        document.warnings().len()
    };
    let pages = ["<p id=t lang=en style='hyphens: auto'>", "<p id=t style='hyphens: auto'>", "<p id=t lang=en>"];
    assert_eq!(pages.map(warnings), [1, 0, 0]);
}
