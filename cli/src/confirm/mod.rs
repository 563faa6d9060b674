//! `--confirm`: findings in, what Chromium makes of each out. A finding is confirmed if the browser, at its witness,
//! shows the [`facts`] that it rests on.

mod facts;
mod variations;

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use boxproof_conformance::browser::{CLASSIC_SCROLLBAR, Scrollbars, Settings};
use boxproof_conformance::{Browser, Scripts, Server};
use boxproof_layout::style::{Url, Variation};
use boxproof_layout::{Document, Snapshot, View};
use boxproof_logic::Violation;

use self::facts::Facts;
use crate::load;
use crate::progress::Progress;
use crate::report::svg::{self, Screenshot};
use crate::report::{Checked, Confirmation, Detail};

/// One page in one window. The fields that need a browser of their own come first.
#[derive(PartialEq, PartialOrd)]
struct Opening {
    browser: (u32, u32, bool),
    url: Url,
    root: Option<PathBuf>,
    window: (f64, u32),
    variations: Vec<variations::Change>,
}

/// What it takes to replay one finding once its document is gone.
pub struct Replay {
    opening: Arc<Opening>,
    facts: Facts,
}

/// Prepares the replays of one page, which it lays out once for each witness.
pub struct Witnesses<'a> {
    loading: &'a load::Browser,
    document: &'a Document,
    seen: Vec<(View, Vec<Variation>, Arc<Opening>, Snapshot)>,
}

impl<'a> Witnesses<'a> {
    pub fn new(loading: &'a load::Browser, document: &'a Document) -> Witnesses<'a> {
        Witnesses { loading, document, seen: Vec::new() }
    }

    /// `None` if a browser cannot show the witness.
    pub fn replay(&mut self, violation: &Violation) -> Option<Replay> {
        let (at, document) = (violation.at, self.document);
        let known = self.seen.iter().position(|(view, varied, ..)| *view == at && *varied == violation.variations);
        if known.is_none() {
            if at.height.fract() != 0.0 || ![0, CLASSIC_SCROLLBAR].contains(&at.scrollbar) {
                return None;
            }
            let opening = Opening {
                browser: (at.font_size, at.scrollbar, self.loading.network || document.url.scheme() != "file"),
                url: document.url.clone(),
                root: self.loading.root.clone(),
                window: (at.width, at.height as u32),
                variations: violation.variations.iter().map(variations::Change::of).collect::<Option<_>>()?,
            };
            self.seen.push((at, violation.variations.clone(), Arc::new(opening), violation.snapshot(document)));
        }
        let (.., opening, snapshot) = &self.seen[known.unwrap_or(self.seen.len() - 1)];
        Some(Replay { opening: opening.clone(), facts: Facts::of(document, snapshot, violation) })
    }
}

/// Replays every finding that has a [`Replay`], with one browser at a time and one load for each page and window.
pub fn confirm(checked: &mut [Checked], loading: &load::Browser) -> anyhow::Result<()> {
    let findings = checked.iter_mut().flat_map(Checked::findings_mut);
    let mut jobs: Vec<_> =
        findings.filter_map(|(found, detail)| Some((detail.replay.take()?, found, detail))).collect();
    jobs.sort_by(|a, b| a.0.opening.partial_cmp(&b.0.opening).unwrap_or(std::cmp::Ordering::Equal));
    let (mut servers, progress) = (BTreeMap::new(), Progress::new(jobs.len(), "findings confirmed"));
    for jobs in jobs.chunk_by_mut(|a, b| a.0.opening.browser == b.0.opening.browser) {
        let mut browser = launch(jobs[0].0.opening.browser, loading)?;
        for jobs in jobs.chunk_by_mut(|a, b| a.0.opening == b.0.opening) {
            let opening = jobs[0].0.opening.clone();
            let address = address(&opening, &mut servers).context("cannot serve the pages")?;
            let name = || format!("cannot confirm {}", loading.familiar(opening.url.as_str()));
            judge(&mut browser, &address, &opening, jobs).with_context(name)?;
            jobs.iter().for_each(|_| progress.step());
        }
    }
    Ok(())
}

fn launch((font_size, scrollbar, network): (u32, u32, bool), loading: &load::Browser) -> anyhow::Result<Browser> {
    let scrollbars = if scrollbar == 0 { Scrollbars::Hidden } else { Scrollbars::Classic };
    loading.launch(Settings { font_size, scrollbars, network, ..Settings::default() })
}

/// A page under a root is served from there, so that its root-relative URLs work.
fn address(opening: &Opening, servers: &mut BTreeMap<Option<PathBuf>, Server>) -> std::io::Result<Url> {
    let within = opening.root.as_ref().and_then(|root| Some((root, load::address_within(root, &opening.url)?)));
    let server = match servers.entry(within.as_ref().map(|(root, _)| root.to_path_buf())) {
        Entry::Occupied(running) => running.into_mut(),
        Entry::Vacant(place) => place.insert(match &within {
            Some((root, _)) => Server::for_site(root, Scripts::Blocked)?,
            None => Server::for_files()?,
        }),
    };
    Ok(server.address_of(within.as_ref().map_or(&opening.url, |(_, url)| url)))
}

fn judge(
    browser: &mut Browser,
    address: &Url,
    opening: &Opening,
    jobs: &mut [(Replay, &Violation, &mut Detail)],
) -> anyhow::Result<()> {
    let (width, height) = opening.window;
    browser.resize(width.ceil() as u32, height)?;
    browser.navigate(address)?;
    variations::narrow_by(browser, width.ceil() - width)?;
    variations::apply(browser, &opening.variations)?;
    let answers = facts::compare(browser, jobs.iter().map(|(replay, ..)| &replay.facts))?;
    for ((_, violation, detail), difference) in jobs.iter_mut().zip(answers) {
        detail.confirmation = Some(difference.map_or(Confirmation::Confirmed, Confirmation::Differs));
        if detail.picture.is_some() {
            let (corner, png) = browser.glimpse(svg::excerpt_top(violation), svg::EXCERPT_HEIGHT)?;
            detail.picture = Some(svg::photograph(violation, &Screenshot { corner, png }));
        }
    }
    Ok(())
}
