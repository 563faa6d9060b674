//! Holds layout to the geometry that `boxproof conform --record` took from a browser: `fixtures/NAME.html` to
//! `fixtures/NAME.json`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use boxproof_layout::style::{Environment, Url};
use boxproof_layout::{Arena, Document, MediaCell, Rendering, Snapshot, View};
use boxproof_solver::{Interval, Point, Rational};
use boxproof_text::Installed;
use serde_json::Value;

type Rects = Vec<Option<[f64; 4]>>;

struct Fixture {
    name: String,
    document: Document,
    tolerance: f64,
    renderings: Vec<(View, Rects)>,
}

fn fixtures() -> Vec<Fixture> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<PathBuf> = files.filter(|path| path.extension().is_some_and(|end| end == "html")).collect();
    pages.sort();
    assert!(!pages.is_empty());
    pages.iter().map(|page| fixture(page)).collect()
}

fn fixture(page: &Path) -> Fixture {
    let name = page.file_name().unwrap().display().to_string();
    let json = std::fs::read(page.with_extension("json")).unwrap_or_else(|_| panic!("{name} is not recorded"));
    let json: Value = serde_json::from_slice(&json).unwrap();
    assert_eq!(json["format"], 1, "{name}");
    let rendering = |recorded: &Value| {
        let [width, height, font_size, scrollbar] =
            ["width", "height", "font_size", "scrollbar"].map(|key| recorded[key].as_f64().unwrap());
        let view = View { width, height, font_size: font_size as u32, scrollbar: scrollbar as u32 };
        (view, serde_json::from_value(recorded["rects"].clone()).unwrap())
    };
    let environment = Environment { fonts: Installed::None, screen: Some((800.0, 600.0)), ..Environment::default() };
    let loader = Arc::new(|url: &Url| std::fs::read(url.to_file_path().unwrap()));
    Fixture {
        name,
        document: Document::load_with(&Url::from_file_path(page).unwrap(), loader, &environment).unwrap(),
        tolerance: json["tolerance"].as_f64().unwrap(),
        renderings: json["renderings"].as_array().unwrap().iter().map(rendering).collect(),
    }
}

/// The first element with an edge further than `tolerance` from where it is expected.
fn misplaced(fixture: &Fixture, view: View, found: &Rects, expected: &Rects, tolerance: f64) -> Option<String> {
    let (name, dom) = (&fixture.name, &fixture.document.dom);
    assert_eq!(found.len(), expected.len(), "{name} has changed since it was recorded");
    let edges = |[x, y, width, height]: [f64; 4]| [x, y, x + width, y + height];
    let is_opaque = |node| dom.element(node).is_some_and(|element| matches!(element.tag(), "svg" | "select" | "math"));
    dom.elements().iter().zip(found.iter().zip(expected)).find_map(|(&element, (found, expected))| {
        let agree = found
            .zip(*expected)
            .map_or(found == expected, |(a, b)| edges(a).iter().zip(edges(b)).all(|(a, b)| (a - b).abs() <= tolerance));
        (!agree && !dom.ancestors(element).skip(1).any(is_opaque))
            .then(|| format!("{name} at {} px: {} is {found:?}, not {expected:?}", view.width, dom.xpath(element)))
    })
}

/// The rendering for all widths from 320 to 1920, evaluated in one window.
fn symbolic(document: &Document, view: View) -> Snapshot {
    let [width, height] = [view.width, view.height].map(Rational::approximate);
    let widths = Interval::closed(width.clone().min(320.into()), width.clone().max(1920.into()));
    let heights = Interval::closed(height.clone(), height);
    let cells = MediaCell::new(widths, heights, view.font_size).cut(document, &[view.scrollbar], &Default::default());
    let cell = cells.iter().find(|cell| cell.width.contains(&width)).expect("the cells cover the range");
    let (tree, arena, mut point) = (Arc::new(cell.tree(document)), Arena::default(), Point::default());
    let (window, vars) = cell.declare(&arena);
    point.set(vars[0], width);
    let renderings = Rendering::with_scrollbars(&tree, &arena, window, &[view.scrollbar]);
    let (_, rendering) = renderings.iter().find(|(when, _)| when.at(&point)).expect("some rendering occurs");
    Snapshot::of(document, tree.clone(), rendering, &point)
}

fn assert_none(fault: impl Fn(&Fixture, View, &Rects) -> Option<String>) {
    let first_fault =
        |fixture: &Fixture| fixture.renderings.iter().find_map(|(view, rects)| fault(fixture, *view, rects));
    let faults: Vec<_> = fixtures().iter().filter_map(first_fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn layout_agrees_with_the_browser() {
    assert_none(|fixture, view, recorded| {
        misplaced(fixture, view, &Snapshot::new(&fixture.document, view).elements, recorded, fixture.tolerance)
    });
}

#[test]
fn each_window_is_a_point_of_the_symbolic_rendering() {
    assert_none(|fixture, view, _| {
        let (all, one) = (symbolic(&fixture.document, view), Snapshot::new(&fixture.document, view));
        misplaced(fixture, view, &all.elements, &one.elements, 0.0)
    });
}
