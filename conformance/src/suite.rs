//! A folder of W3C tests in; the pages that its index lists, and the table of results by section of the specification, out.

use std::collections::BTreeMap;
use std::fmt;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use boxproof_layout::Document;

/// The sections of CSS 2.1 in table 3 of the VizAssert paper: number, title and anchor.
const SECTIONS: [(&str, &str, &str); 7] = [
    ("8.3", "Margins", "box.html#margin-properties"),
    ("8.3.1", "Collapsing margins", "box.html#collapsing-margins"),
    ("9.5", "Floats", "visuren.html#floats"),
    ("9.5.1", "Positioning floats", "visuren.html#float-position"),
    ("9.5.2", "Clearance", "visuren.html#flow-control"),
    ("10.8", "Line height", "visudet.html#line-height"),
    ("10.8.1", "Leading", "visudet.html#leading"),
];

/// One page of a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// Its file.
    pub path: PathBuf,
    /// Its group in the index, or nothing.
    pub group: String,
    /// Its section in the index.
    pub section: Option<String>,
}

impl Test {
    /// A page that no index lists.
    pub fn unlisted(path: PathBuf) -> Test {
        Test { path, group: String::new(), section: None }
    }
}

/// The tests in a folder that a `tests.tsv` in it or above it lists.
pub fn listed_in(folder: &Path) -> io::Result<Vec<Test>> {
    let mut tests = Vec::new();
    let absolute = folder.canonicalize()?;
    if let Some(root) = absolute.ancestors().find(|root| root.join("tests.tsv").is_file()) {
        let index = root.join("tests.tsv");
        let text = fs::read_to_string(&index)?;
        for (number, line) in text.lines().enumerate().skip(1).filter(|(_, line)| !line.trim().is_empty()) {
            let [group, section, path] = line.split('\t').collect::<Vec<_>>()[..] else {
                let place = format!("{}:{}", index.display(), number + 1);
                return Err(io::Error::other(format!("{place}: expected a group, a section and a path, between tabs")));
            };
            if let Ok(inside) = root.join(path).strip_prefix(&absolute) {
                tests.push(Test { path: folder.join(inside), group: group.into(), section: Some(section.into()) });
            }
        }
    }
    Ok(tests)
}

/// The section that a test's `rel=help` links name: one of the paper's if there is one, or else the first link's end.
pub fn linked_section(document: &Document) -> Option<String> {
    let dom = &document.dom;
    let is_help = |rel: &str| rel.split_ascii_whitespace().any(|word| word.eq_ignore_ascii_case("help"));
    let links =
        dom.elements().iter().filter(|&&node| dom.is(node, "link") && dom.attribute(node, "rel").is_some_and(is_help));
    let ends: Vec<_> = links.filter_map(|&node| dom.attribute(node, "href")?.trim().rsplit('/').next()).collect();
    let known = ends.iter().find_map(|end| SECTIONS.iter().find(|(.., anchor)| anchor == end));
    known.map(|(number, ..)| *number).or(ends.first().copied()).map(str::to_owned)
}

/// How one page fared. Over several windows, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Every box agrees.
    Passed,
    /// Some box differs, on a page of which the model says that it does not cover it.
    Unsupported,
    /// Some box differs, or the page could not be compared.
    Failed,
}

/// Outcomes by group and section.
#[derive(Default)]
pub struct Table {
    rows: BTreeMap<Row, [usize; 3]>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    group: String,
    /// The parts of a section's number, so that 9.5 sorts before 10.8.
    numbers: Vec<u32>,
    section: String,
}

impl Table {
    /// Counts one test.
    pub fn add(&mut self, group: &str, section: Option<&str>, outcome: Outcome) {
        let section = section.unwrap_or("other").to_owned();
        let numbers = section.split('.').map(|part| part.parse().unwrap_or(u32::MAX)).collect();
        self.rows.entry(Row { group: group.to_owned(), numbers, section }).or_default()[outcome as usize] += 1;
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let label = |Row { group, section, .. }: &Row| {
            let title = SECTIONS.iter().find(|(number, ..)| number == section).map_or("", |(_, title, _)| title);
            format!("{group} {section} {title}").trim().escape_debug().to_string()
        };
        let mut rows: Vec<_> = self.rows.iter().map(|(row, &counts)| (label(row), counts)).collect();
        rows.push(("Total".to_owned(), [0, 1, 2].map(|column| self.rows.values().map(|counts| counts[column]).sum())));
        let width = rows.iter().map(|(label, _)| label.chars().count()).fold("Section".len(), usize::max);
        writeln!(f, "{:width$}  Passed  Unsupported  Failed  Tests", "Section")?;
        rows.iter().try_for_each(|(label, [passed, unsupported, failed])| {
            let tests = passed + unsupported + failed;
            writeln!(f, "{label:width$}  {passed:6}  {unsupported:11}  {failed:6}  {tests:5}")
        })
    }
}
