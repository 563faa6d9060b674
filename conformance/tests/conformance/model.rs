use boxproof_conformance::suite::{self, Outcome, Table};
use boxproof_conformance::widths::{Cause, layout_changes, telling_widths};
use boxproof_conformance::{Comparison, Measured, TOLERANCE};
use boxproof_layout::View;

use crate::{document, write};

#[test]
fn changes_are_media_queries_limits_and_dropping_floats() {
    let page = document(
        "<!DOCTYPE html><style>body { margin: 0; max-width: 1000px } div { float: left; width: 200.5px; height: 9px }
        @media (min-width: 700px) { div { height: 5px } }</style><div></div><div></div>",
    );
    let changes = layout_changes(&page, 320..=1920, 600, 16);
    let widths: Vec<_> = changes.iter().map(|change| change.width).collect();
    assert!(matches!(widths[..], [401, 700, 1000 | 1001]), "{changes:?}");
    assert_eq!(changes[1].cause, Cause::MediaQuery);
    assert_eq!(telling_widths(&changes, 320..=1920, 1), [320, 699, 700, 1920]);
}

#[test]
fn the_innermost_box_that_differs_is_named() {
    let page = document("<!DOCTYPE html><body style='margin: 0'><div style='height: 10px'></div>");
    let geometry = |height| {
        let rect = |tag| (tag != "head").then_some([0.0, 0.0, 800.0, height]);
        ["html", "head", "body", "div"].map(|tag| Measured { tag: tag.into(), rect: rect(tag) })
    };
    let compare = |geometry: &[Measured]| Comparison::new(&page, View::default(), geometry, TOLERANCE);
    assert_eq!(compare(&geometry(10.1)).unwrap().differences().count(), 0);
    let comparison = compare(&geometry(10.2)).unwrap();
    assert_eq!(comparison.differences().count(), 3);
    assert_eq!(page.dom.xpath(comparison.first_difference(&page).unwrap().element), "/html/body/div");
    assert!(compare(&geometry(10.0)[..3]).is_err());
}

#[test]
fn sections_come_from_the_index_or_from_links() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "tests.tsv", "group\tsection\tpath\r\npaper\t9.5\tin/a.html\r\npaper\t8.3\tout/b.html\r\n");
    write(folder.path(), "in/a.html", "");
    let tests = suite::listed_in(&folder.path().join("in")).unwrap();
    assert_eq!(tests.iter().map(|test| test.section.as_deref()).collect::<Vec<_>>(), [Some("9.5")]);
    let page = document("<link rel=help href='a/box.html#x'><link rel=HELP href='a/visudet.html#leading'>");
    assert_eq!(suite::linked_section(&page).as_deref(), Some("10.8.1"));
}

#[test]
fn the_table_is_in_the_order_of_the_specification() {
    let mut table = Table::default();
    table.add("", Some("10.8"), Outcome::Failed);
    table.add("", Some("9.5"), Outcome::Passed);
    table.add("", Some("9.5"), Outcome::Unsupported);
    let expected = "\
Section           Passed  Unsupported  Failed  Tests
9.5 Floats             1            1       0      2
10.8 Line height       0            0       1      1
Total                  1            1       1      3
";
    assert_eq!(table.to_string(), expected);
}
