//! The four detectors, on models that are written by hand.

use std::path::Path;

use boxproof_conformance::xbi::{Aspect, Model, Node, Rect, Scope, State, Transition, compare};
use url::Url;

/// A body with a painted box for each id.
fn page(boxes: &[(&str, [f64; 4])]) -> Vec<Node> {
    let body = Node { tag: "body".into(), xpath: "/BODY".into(), visible: true, ..Node::default() };
    let child = |(place, (id, rect)): (usize, &(&str, [f64; 4]))| Node {
        parent: Some(0),
        tag: "div".into(),
        xpath: format!("/BODY/DIV[{}]", place + 1),
        attributes: [("id".to_owned(), id.to_string())].into(),
        text: id.to_string(),
        rect: Some(Rect(*rect)),
        painted: true,
        ..body.clone()
    };
    let root = Node { rect: Some(Rect([0.0, 0.0, 400.0, 300.0])), ..body.clone() };
    std::iter::once(root).chain(boxes.iter().enumerate().map(child)).collect()
}

fn row(last: [f64; 4]) -> Vec<Node> {
    page(&[("a", [0.0, 0.0, 100.0, 50.0]), ("b", [120.0, 0.0, 100.0, 50.0]), ("c", last)])
}

const LAST: [f64; 4] = [240.0, 0.0, 100.0, 50.0];

fn model(browser: &str, nodes: Vec<Node>) -> Model {
    let states = vec![State { id: "s0".into(), nodes, ..State::default() }];
    Model { format: 1, browser: browser.into(), start: "s0".into(), states, ..Model::default() }
}

fn reports(first: &Model, second: &Model) -> Vec<String> {
    let differences = compare([first, second]).unwrap().differences;
    differences.iter().map(|it| format!("{} {} {}", it.kind.name(), it.elements[0].selector, it.message)).collect()
}

fn against_row(nodes: Vec<Node>) -> Vec<String> {
    reports(&model("x", row(LAST)), &model("y", nodes))
}

#[test]
fn a_few_pixels_are_no_difference() {
    assert_eq!(against_row(row(LAST)), [""; 0]);
    assert_eq!(against_row(row([243.0, 4.0, 101.0, 52.0])), [""; 0]);
}

#[test]
fn a_box_that_moves_is_one_difference() {
    assert_eq!(against_row(row([0.0, 70.0, 100.0, 50.0])), ["structure #c is below #b in y, but not in x"]);
    assert_eq!(against_row(row([190.0, 0.0, 100.0, 50.0])), ["structure #c overlaps #b in y, but not in x"]);
    let outside = "structure #c sticks out at the right of its container in y, but not in x";
    assert_eq!(against_row(row([340.0, 0.0, 100.0, 50.0])), [outside]);
}

#[test]
fn a_missing_box_explains_the_movement_of_its_siblings() {
    let nodes = page(&[("b", [0.0, 0.0, 100.0, 50.0]), ("c", [120.0, 0.0, 100.0, 50.0])]);
    assert_eq!(against_row(nodes), ["structure #a is shown only in x"]);
}

#[test]
fn other_text_counts_unless_it_varies_between_loads() {
    let mut nodes = row(LAST);
    nodes[2].text = "NaN".into();
    assert_eq!(against_row(nodes.clone()), [r#"text #b reads "b" in x, but "NaN" in y"#]);
    nodes[2].varies.insert(Aspect::Content);
    assert_eq!(against_row(nodes), [""; 0]);
}

#[test]
fn a_missing_transition_counts_only_if_it_was_tried() {
    let (mut first, mut second) = (model("x", row(LAST)), model("y", row(LAST)));
    first.states.push(State { id: "s1".into(), ..State::default() });
    let [from, to, action, xpath, text] = ["s0", "s1", "click", "/BODY/DIV[2]", "b"].map(String::from);
    first.transitions.push(Transition { from, to, action, xpath, text });
    assert_eq!(
        reports(&first, &second),
        [r#"behaviour #b a click on "b" changes the page in x, but does nothing in y"#]
    );
    second.states[0].unexplored = true;
    assert_eq!(reports(&first, &second), [""; 0]);
}

/// The row on white, with a stroke of one grey through some rows of the first box.
fn stroked(browser: &str, folder: &Path, grey: u8, rows: impl Iterator<Item = usize>) -> Model {
    let mut pixels = vec![255; 400 * 300];
    rows.for_each(|row| pixels[400 * row..][..100].fill(grey));
    let mut encoder = png::Encoder::new(std::fs::File::create(folder.join(browser)).unwrap(), 400, 300);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    let mut model = Model { folder: folder.to_owned(), ..model(browser, row(LAST)) };
    model.states[0].screenshot = Some(browser.into());
    model
}

#[test]
fn faint_text_is_a_difference_and_lighter_antialiasing_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let [black, lighter, faint] =
        [("x", 0), ("y", 50), ("z", 0xe4)].map(|(name, grey)| stroked(name, folder.path(), grey, 20..21));
    assert_eq!(reports(&black, &lighter), [""; 0]);
    let expected = "visual #a has a foreground near #000000 in x, but a foreground near #e4e4e4 in z";
    assert_eq!(reports(&black, &faint), [expected]);
}

#[test]
fn larger_letters_are_a_difference_and_one_more_line_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let small = stroked("x", folder.path(), 0, 5..15);
    assert_eq!(reports(&small, &stroked("y", folder.path(), 0, (5..15).chain(20..30))), [""; 0]);
    let expected = "visual #a has letters 10 px tall in x, but letters 15 px tall in z";
    assert_eq!(reports(&small, &stroked("z", folder.path(), 0, 5..20)), [expected]);
}

#[test]
fn a_box_that_lands_on_a_distant_one_is_a_difference() {
    let column = |top: f64| {
        let mut boxes: Vec<_> = (0..5).map(|row| ("row", [0.0, f64::from(row) * 200.0, 400.0, 100.0])).collect();
        boxes[0].0 = "first";
        boxes.push(("badge", [100.0, top, 30.0, 30.0]));
        let mut nodes = page(&boxes);
        nodes[0].rect = Some(Rect([0.0, -500.0, 400.0, 3000.0]));
        nodes
    };
    let found = reports(&model("x", column(110.0)), &model("y", column(60.0)));
    assert_eq!(found, ["structure #badge overlaps #first in y, but not in x"]);
}

#[test]
fn boxes_that_overlap_where_nothing_is_drawn_are_no_difference() {
    let wrapped = |height: f64| {
        let mut nodes = page(&[("wrapper", [0.0, 0.0, 100.0, height]), ("next", [0.0, 60.0, 100.0, 50.0])]);
        let inner = Node { parent: Some(1), rect: Some(Rect([0.0, 0.0, 100.0, 50.0])), ..nodes[1].clone() };
        (nodes[1].painted, nodes[1].text) = (false, String::new());
        nodes.push(inner);
        nodes
    };
    assert_eq!(reports(&model("x", wrapped(50.0)), &model("y", wrapped(90.0))), [""; 0]);
}

#[test]
fn a_box_in_place_of_another_is_one_difference() {
    let mut nodes = row(LAST);
    (nodes[3].tag, nodes[3].text) = ("img".into(), String::new());
    nodes[3].attributes.insert("id".into(), "d".into());
    assert_eq!(against_row(nodes), ["structure #c is shown only in x, where y shows #d"]);
}

#[test]
fn words_may_wrap_but_their_line_keeps_its_alignment() {
    let line = |lefts: [f64; 2]| {
        let mut nodes = page(&[("a", [lefts[0], 0.0, 50.0, 20.0]), ("b", [lefts[1], 0.0, 50.0, 20.0])]);
        nodes[1..].iter_mut().for_each(|node| (node.inline, node.painted) = (Some(true), false));
        nodes
    };
    let left = model("x", line([0.0, 50.0]));
    assert_eq!(reports(&left, &model("y", line([0.0, 70.0]))), [""; 0]);
    let expected = "structure #a is at the left of its container in x, but not in y";
    assert_eq!(reports(&left, &model("y", line([150.0, 200.0]))), [expected]);
}

#[test]
fn one_missing_box_is_found_among_ten_thousand() {
    let ids: Vec<_> = (0..10_000).map(|place| format!("n{place}")).collect();
    let column = |skipped: &str| {
        let kept = ids.iter().filter(|id| *id != skipped).enumerate();
        page(&kept.map(|(place, id)| (id.as_str(), [0.0, place as f64 * 20.0, 100.0, 20.0])).collect::<Vec<_>>())
    };
    assert_eq!(reports(&model("x", column("")), &model("y", column("n7"))), ["structure #n7 is shown only in x"]);
}

#[test]
fn a_damaged_model_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let fault = |damage: fn(&mut Model)| {
        let mut model = Model { folder: folder.path().to_owned(), ..model("x", row(LAST)) };
        damage(&mut model);
        model.save().unwrap();
        Model::load(folder.path()).unwrap_err().to_string()
    };
    assert!(fault(|model| model.format = 2).ends_with("it has format 2, and this version reads format 1"));
    assert!(fault(|model| model.start = "s9".into()).ends_with("there is no state `s9`"));
    assert!(fault(|model| model.states[0].nodes[1].parent = Some(1)).contains("node 1 does not come after"));
    assert!(fault(|model| model.states[0].screenshot = Some("../a.png".into())).contains("outside the model's folder"));
}

#[test]
fn a_crawl_keeps_to_its_scope() {
    let start = Url::parse("http://localhost:1/").unwrap();
    let admits = |scope: &Scope, link: &str| scope.admits(&start, &start.join(link).unwrap());
    let scope = Scope { include: Vec::new(), exclude: vec!["log*out".into()] };
    let links = ["/shop", "/log-out", "/terms.PDF", "//localhost:2/", "mailto:a@b"];
    assert_eq!(links.map(|link| admits(&scope, link)), [true, false, false, false, false]);
    let scope = Scope { include: vec!["/shop".into(), "http://localhost:2/".into()], exclude: Vec::new() };
    let links = ["/shop/1", "/blog", "//localhost:2/a", "//localhost:3/shop?http://localhost:2/"];
    assert_eq!(links.map(|link| admits(&scope, link)), [true, false, true, false]);
}
