use crate::*;

fn under(query: &str) -> String {
    format!("<style>@media {query} {{ #t {{ order: 1 }} }}</style><p id=t>")
}

fn holds(document: &Document, width: f32, font_size: f32) -> bool {
    document.styles_at(Viewport { width, height: 600.0, font_size }).get(target(document)).unwrap().order == 1
}

#[test]
fn queries_hold_at_the_right_widths() {
    for (query, expected) in [
        ("(min-width: 600px)", [false, true, true]),
        ("(width > 600px)", [false, false, true]),
        ("(599px < width <= 600px)", [false, true, false]),
        ("(calc(500px + 100px) >= width)", [true, true, false]),
        ("not all and (max-width: 37.5em)", [false, false, true]),
        ("print, only screen and (WIDTH: 600px)", [false, true, false]),
        ("(orientation: portrait)", [true, true, false]),
        ("(min-aspect-ratio: 1/1) and (hover)", [false, true, true]),
        ("(width < min(600px, 100em))", [true, false, false]),
        ("(min-width: 81.65ex)", [false, true, true]),
        ("not (nonsense)", [false; 3]),
        ("(nonsense) or (width > 600px)", [false, false, true]),
        ("(-webkit-min-device-pixel-ratio: 1.5), (min-resolution: 2dppx), \\0screen", [false; 3]),
        ("screen and (-webkit-min-device-pixel-ratio: 0)", [true; 3]),
    ] {
        let document = page(&under(query));
        assert_eq!([599.0, 600.0, 601.0].map(|width| holds(&document, width, 16.0)), expected, "{query}");
    }
}

#[test]
fn em_is_the_default_font_size() {
    let constraint = Constraint { width: 1.0, height: 0.0, font: -40.0, constant: 0.0, strict: false };
    assert_eq!(page(&under("(min-width: 40em)")).queries(), [Query::Constraint(constraint)]);
}

#[test]
fn queries_that_change_nothing_are_left_out() {
    let css = "@media (width > 1px) { .absent { order: 1 } } @media (width > 2px) { p { cursor: help } }";
    assert_eq!(page(&format!("<style>{css}</style><p>")).queries(), []);
}

#[test]
fn the_environment_fixes_the_screen_and_discrete_features() {
    let features = vec![("prefers-color-scheme".into(), "dark".into())];
    let environment = Environment { screen: Some((800.0, 600.0)), features, ..Environment::default() };
    let html = under("(prefers-color-scheme: dark) and (device-width: 800px)");
    assert!(holds(&page_in(&environment, &html), 320.0, 16.0) && !holds(&page(&html), 800.0, 16.0));
    let wrong = Environment { features: vec![("hover".into(), "maybe".into())], ..Environment::default() };
    assert!(matches!(load(&[("index.html", b"")], &wrong), Err(LoadError::MediaFeature { .. })));
}

#[test]
fn unchanged_styles_are_shared_between_cells() {
    let document = page("<style>@media (width > 1px) { body { margin: 0 } }</style><p id=t>");
    let [narrow, wide] = [false, true].map(|truth| document.cascade(&[truth]).get(target(&document)).unwrap().clone());
    assert!(Arc::ptr_eq(&narrow, &wide));
}
