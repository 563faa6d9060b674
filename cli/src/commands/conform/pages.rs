//! `conform PAGE...`: the user's pages, and folders of tests, against the browser.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use boxproof_conformance::browser::{Error, Settings};
use boxproof_conformance::suite::{self, Outcome, Table};
use boxproof_conformance::widths::{layout_changes, telling_widths};
use boxproof_conformance::{Browser, Comparison, Geometry, Server, fixture};
use boxproof_layout::{Document, View};

use super::{Arguments, describe};
use crate::load::{Page, pages_in};
use crate::output::{complain, emit, printable};
use crate::status::Status;

/// The widths among which changes of layout are sought.
const RANGE: std::ops::RangeInclusive<u32> = 320..=1920;
/// How many of those changes are visited.
const MOST_CHANGES: usize = 12;
/// The width for which the W3C's tests are written.
const TEST_WIDTH: u32 = 800;

struct Run<'a> {
    arguments: &'a Arguments,
    settings: Settings,
    server: Server,
    /// Started when it is first needed, and again after a page has made it fail.
    browser: Option<Browser>,
    status: Status,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    arguments.loading.environment()?;
    let server = Server::for_files().context("cannot serve the pages")?;
    let mut run = Run { arguments, settings: arguments.settings(), server, browser: None, status: Status::Success };
    for path in &arguments.pages {
        if path.is_dir() { run.folder(path)? } else { drop(run.page(&Page::named(path), false)?) }
    }
    Ok(run.status)
}

impl Run<'_> {
    fn folder(&mut self, folder: &Path) -> anyhow::Result<()> {
        let mut tests = suite::listed_in(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        if tests.is_empty() {
            tests.extend(pages_in(folder)?.into_iter().map(suite::Test::unlisted));
        }
        if let Some(group) = &self.arguments.group {
            tests.retain(|test| test.group == *group);
            ensure!(!tests.is_empty(), "{} has no tests of the group `{group}`", folder.display());
        }
        let mut table = Table::default();
        for test in tests {
            let (outcome, linked) = self.page(&Page::File(test.path), true)?;
            table.add(&test.group, test.section.or(linked).as_deref(), outcome);
        }
        emit(None, &format!("\n{table}"))
    }

    /// The outcome of a page and the section that it links to. It is an error only if no other page can succeed.
    fn page(&mut self, page: &Page, in_folder: bool) -> anyhow::Result<(Outcome, Option<String>)> {
        let mut section = None;
        let outcome = self.arguments.loading.open(page).and_then(|document| {
            section = suite::linked_section(&document);
            self.compare(page, &document, in_folder).with_context(|| page.to_string())
        });
        self.status = self.status.max(match &outcome {
            Ok(Outcome::Passed) => Status::Success,
            Ok(Outcome::Unsupported) => Status::Unknown,
            Ok(Outcome::Failed) => Status::Violated,
            Err(error) => {
                if let Some(fatal @ (Error::Missing { .. } | Error::Start { .. })) = error.downcast_ref() {
                    bail!("{fatal}");
                }
                complain("error", &format!("{error:#}"));
                Status::BadInput
            }
        });
        Ok((outcome.unwrap_or(Outcome::Failed), section))
    }

    fn compare(&mut self, page: &Page, document: &Document, in_folder: bool) -> anyhow::Result<Outcome> {
        let Arguments { widths, height, font_size, verbose, record, .. } = self.arguments;
        let widths = match (widths.is_empty(), in_folder) {
            (false, _) => widths.clone(),
            (true, true) => vec![TEST_WIDTH],
            (true, false) => telling_widths(&layout_changes(document, RANGE, *height, *font_size), RANGE, MOST_CHANGES),
        };
        let (version, renderings) = self.measure(page, document, &widths)?;
        let (name, tolerance) = (page.to_string(), self.arguments.tolerance());
        if *record {
            let Page::File(path) = page else { bail!("only a file can be recorded") };
            record_beside(path, &fixture::to_json(&version, tolerance, &renderings))?;
        }
        let compare = |(view, geometry): &(View, Geometry)| Comparison::new(document, *view, geometry, tolerance);
        let comparisons = renderings.iter().map(compare).collect::<Result<Vec<_>, _>>()?;
        document.missing_sheets.iter().for_each(|warning| complain("warning", warning));
        let differing: Vec<_> = comparisons.iter().filter(|each| each.differences().next().is_some()).collect();
        let Some(shown) = differing.iter().min_by_key(|each| !each.unsupported.is_empty()) else {
            if !in_folder {
                emit(None, &agreement(&name, &version, &comparisons))?;
            }
            return Ok(Outcome::Passed);
        };
        let mut text = describe::difference(&name, document, shown, *verbose);
        if widths.len() > 1 {
            text += &format!(
                "  differs at {} of {} widths: {}\n",
                differing.len(),
                widths.len(),
                list(differing.iter().copied())
            );
        }
        emit(None, &text)?;
        Ok(if shown.unsupported.is_empty() { Outcome::Failed } else { Outcome::Unsupported })
    }

    /// The browser's version, and its geometry at each width.
    fn measure(
        &mut self,
        page: &Page,
        document: &Document,
        widths: &[u32],
    ) -> Result<(String, Vec<(View, Geometry)>), Error> {
        let (height, network) = (self.arguments.height, self.settings.network || matches!(page, Page::Remote(_)));
        let mut browser = match self.browser.take().filter(|browser| browser.settings().network == network) {
            Some(browser) => browser,
            None => Browser::launch(&Settings { network, ..self.settings.clone() })?,
        };
        let mut renderings = Vec::new();
        for &width in widths {
            // Loaded anew, since a browser keeps the image that it chose for a wider window.
            browser.resize(width, height)?;
            browser.navigate(&self.server.address_of(&document.url))?;
            renderings.push((self.settings.view(width, height), browser.geometry()?));
        }
        Ok((self.browser.insert(browser).version(), renderings))
    }
}

/// Writes a fixture, but never over a file of another kind that happens to have its name.
fn record_beside(page: &Path, json: &str) -> anyhow::Result<()> {
    let file = page.with_extension("json");
    let is_free = !file.exists() || std::fs::read(&file).is_ok_and(|bytes| fixture::is_fixture(&bytes));
    ensure!(is_free, "{} is in the way: it is not a recording", file.display());
    emit(Some(&file), json)
}

fn agreement(name: &str, version: &str, comparisons: &[Comparison]) -> String {
    let unsupported: std::collections::BTreeSet<_> = comparisons.iter().flat_map(|each| &each.unsupported).collect();
    let notes = unsupported.iter().map(|what| format!("  not modelled: {what}"));
    let headline = format!("{name} agrees with {version} at {} px", list(comparisons.iter()));
    std::iter::once(headline).chain(notes).map(|line| printable(&line) + "\n").collect()
}

fn list<'c>(comparisons: impl Iterator<Item = &'c Comparison>) -> String {
    comparisons.map(|each| each.view.width.to_string()).collect::<Vec<_>>().join(", ")
}
