//! `--confirm`: opens each failure's witness in Chromium, and sees whether its elements are where layout put them.

use std::collections::btree_map::{BTreeMap, Entry};

use anyhow::Context;
use boxproof_conformance::browser::{CLASSIC_SCROLLBAR, Scrollbars, Settings};
use boxproof_conformance::{Browser, Server};
use boxproof_layout::{Document, Snapshot};
use boxproof_logic::Violation;

use crate::load;
use crate::report::Confirmation;

/// How many pixels an edge may be off.
const TOLERANCE: f64 = 1.0;

/// The browsers that have been started, by font size, scrollbar width and whether they reach the network.
pub struct Confirmer {
    server: Server,
    browsers: BTreeMap<(u32, u32, bool), Browser>,
}

impl Confirmer {
    /// Starts no browser yet.
    pub fn new() -> anyhow::Result<Confirmer> {
        Ok(Confirmer { server: Server::for_files().context("cannot serve the pages")?, browsers: BTreeMap::new() })
    }

    /// The browser's answer, with a PNG of the page if one is wanted. A browser cannot open every window.
    pub fn confirm(
        &mut self,
        loading: &load::Browser,
        document: &Document,
        violation: &Violation,
        wants_screenshot: bool,
    ) -> anyhow::Result<(Confirmation, Option<Vec<u8>>)> {
        const MOST_BROWSERS: usize = 3;
        let at = violation.at;
        if !violation.variations.is_empty()
            || at.width.fract() != 0.0
            || at.height.fract() != 0.0
            || ![0, CLASSIC_SCROLLBAR].contains(&at.scrollbar)
        {
            return Ok((Confirmation::Untried, None));
        }
        let network = loading.network || document.url.scheme() != "file";
        let key = (at.font_size, at.scrollbar, network);
        if self.browsers.len() >= MOST_BROWSERS && !self.browsers.contains_key(&key) {
            self.browsers.pop_last();
        }
        let browser = match self.browsers.entry(key) {
            Entry::Occupied(running) => running.into_mut(),
            Entry::Vacant(place) => {
                let defaults = Settings::default();
                place.insert(Browser::launch(&Settings {
                    font_size: at.font_size,
                    fonts: loading.fonts.clone(),
                    scrollbars: if at.scrollbar == 0 { Scrollbars::Hidden } else { Scrollbars::Classic },
                    screen: loading.screen.map_or(defaults.screen, |(width, height)| (width as u32, height as u32)),
                    network,
                    ..defaults
                })?)
            }
        };
        browser.resize(at.width as u32, at.height as u32)?;
        browser.navigate(&self.server.address_of(&document.url))?;
        let (theirs, ours) = (browser.geometry()?, Snapshot::new(document, at).elements);
        let agrees = |node| {
            let index = document.dom.elements().iter().position(|&element| element == node)?;
            let edges = |[x, y, width, height]: [f64; 4]| [x, y, x + width, y + height];
            let (ours, theirs) = (edges(ours[index]?), edges(theirs.get(index)?.rect?));
            Some(ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() <= TOLERANCE))
        };
        let all_agree = violation.boxes.iter().all(|culprit| agrees(culprit.element.node) == Some(true));
        let answer =
            if all_agree && theirs.len() == ours.len() { Confirmation::Confirmed } else { Confirmation::Differs };
        Ok((answer, wants_screenshot.then(|| browser.screenshot()).transpose()?))
    }
}
