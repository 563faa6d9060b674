//! `--confirm`: findings in, what Chromium makes of each out. A finding is confirmed if the browser, at its witness,
//! shows the [`facts`] that it rests on.

mod facts;
mod variations;

use std::collections::hash_map::{Entry, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use boxproof_conformance::Browser;
use boxproof_conformance::browser::{CLASSIC_SCROLLBAR, Scrollbars, Settings};
use boxproof_layout::style::Url;
use boxproof_layout::{Document, Snapshot};
use boxproof_logic::Violation;

use self::facts::Facts;
use crate::load;
use crate::progress::Progress;
use crate::report::{Checked, Confirmation, Detail, excerpt};

/// What needs a browser of its own.
#[derive(PartialEq, PartialOrd)]
struct Launch {
    font_size: u32,
    scrollbar: u32,
    network: bool,
    media: Vec<(String, String)>,
}

/// One page in one window. The order puts together those that can share a browser.
#[derive(PartialEq, PartialOrd)]
pub struct Opening {
    launch: Launch,
    url: Url,
    root: Option<PathBuf>,
    window: (f64, u32),
    variations: Vec<variations::Change>,
}

impl Opening {
    /// The witness of a finding, unless no browser can show it.
    pub fn of(violation: &Violation, document: &Document, loading: &load::Browser) -> Option<Arc<Opening>> {
        let at = violation.at;
        if at.height.fract() != 0.0 || ![0, CLASSIC_SCROLLBAR].contains(&at.scrollbar) {
            return None;
        }
        let network = loading.may_download(&document.url);
        Some(Arc::new(Opening {
            launch: Launch { font_size: at.font_size, scrollbar: at.scrollbar, network, media: loading.media.clone() },
            url: document.url.clone(),
            root: loading.root.clone(),
            window: (at.width, at.height as u32),
            variations: violation.variations.iter().map(variations::Change::of).collect::<Option<_>>()?,
        }))
    }
}

/// What it takes to replay one finding once its document is gone.
pub struct Replay {
    opening: Arc<Opening>,
    facts: Facts,
}

impl Replay {
    /// `snapshot` is the page at the witness.
    pub fn new(opening: Arc<Opening>, document: &Document, snapshot: &Snapshot, violation: &Violation) -> Replay {
        Replay { opening, facts: Facts::of(document, snapshot, violation) }
    }
}

/// Replays every finding that has a [`Replay`], with one browser at a time and one load for each page and window.
/// Those with media features that Chromium cannot emulate stay untried.
pub fn confirm(checked: &mut [Checked], loading: &load::Browser) -> anyhow::Result<()> {
    let findings = checked.iter_mut().flat_map(Checked::findings_mut);
    let mut jobs: Vec<_> =
        findings.filter_map(|(found, detail)| Some((*detail.replay.take()?, found, detail))).collect();
    jobs.sort_by(|a, b| a.0.opening.partial_cmp(&b.0.opening).unwrap_or(std::cmp::Ordering::Equal));
    let progress = Progress::new(jobs.len(), "findings confirmed");
    for jobs in jobs.chunk_by_mut(|a, b| a.0.opening.launch == b.0.opening.launch) {
        let mut browser = launch(&jobs[0].0.opening.launch, loading)?;
        let has_media = browser.has_media()?;
        for jobs in jobs.chunk_by_mut(|a, b| a.0.opening == b.0.opening) {
            let opening = jobs[0].0.opening.clone();
            if has_media {
                let name = || format!("cannot confirm {}", loading.familiar(opening.url.as_str()));
                replay(&mut browser, loading, &opening, jobs).with_context(name)?;
            }
            jobs.iter().for_each(|_| progress.step());
        }
    }
    Ok(())
}

fn launch(launch: &Launch, loading: &load::Browser) -> anyhow::Result<Browser> {
    let &Launch { font_size, scrollbar, network, ref media } = launch;
    let scrollbars = if scrollbar == 0 { Scrollbars::Hidden } else { Scrollbars::Classic };
    loading.launch(Settings { font_size, scrollbars, network, media: media.clone(), ..Settings::default() })
}

fn replay(
    browser: &mut Browser,
    loading: &load::Browser,
    opening: &Opening,
    jobs: &mut [(Replay, &Violation, &mut Detail)],
) -> anyhow::Result<()> {
    let (width, height) = opening.window;
    browser.resize(width.ceil() as u32, height)?;
    let _visit = load::Browser { root: opening.root.clone(), ..loading.clone() }.visit(browser, &opening.url)?;
    variations::narrow_by(browser, width.ceil() - width)?;
    variations::apply(browser, &opening.variations)?;
    let answers = facts::compare(browser, jobs.iter().map(|(replay, ..)| &replay.facts))?;
    let mut photographs = HashMap::new();
    for ((_, violation, detail), difference) in jobs.iter_mut().zip(answers) {
        detail.confirmation = Some(difference.map_or(Confirmation::Confirmed, Confirmation::Differs));
        if let Some(strip) = &mut detail.strip {
            let top = excerpt::top(violation);
            strip.clone_from(match photographs.entry(top as i64) {
                Entry::Occupied(taken) => taken.into_mut(),
                Entry::Vacant(place) => {
                    let (corner, png) = browser.glimpse(top, excerpt::HEIGHT)?;
                    place.insert(excerpt::photograph(corner, &png))
                }
            });
        }
    }
    Ok(())
}
