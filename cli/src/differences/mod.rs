//! Compared models in; a report of their differences as text, JSON or HTML out.

mod graph;
mod html;

use std::collections::HashMap;
use std::fmt::Write;
use std::path::PathBuf;

use boxproof_conformance::xbi::{self, Compared, Difference, Model};
use serde::Serialize;
use serde_json::json;

pub use self::html::document;
use crate::output::{complain, emit, printable};
use crate::report::count;
use crate::status::Status;

/// The flags that say how differences are reported.
#[derive(clap::Args)]
pub struct Reporting {
    /// How to write the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Write the results to this file in place of standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// For programs
    Json,
    /// One file, with screenshots and state graphs
    Html,
}

/// Two models, and how they compare.
pub struct Pairing<'m> {
    pub models: [&'m Model; 2],
    pub compared: Compared,
}

impl<'m> Pairing<'m> {
    pub fn new(models: [&'m Model; 2]) -> anyhow::Result<Pairing<'m>> {
        Ok(Pairing { models, compared: xbi::compare(models)? })
    }
}

/// A difference, with all the widths at which two browsers show it.
#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    difference: &'a Difference,
    browsers: [&'a str; 2],
    widths: Vec<u32>,
    /// The texts of the clicks that lead from the first page to its state.
    clicks: Vec<&'a str>,
    /// The index of the first pairing that shows it.
    #[serde(skip)]
    pairing: usize,
}

impl Reporting {
    /// Writes the report, and returns the status that it amounts to.
    pub fn write(&self, pairings: Vec<Pairing>) -> anyhow::Result<Status> {
        let (entries, gaps) = (entries(&pairings), gaps(&pairings));
        gaps.iter().for_each(|gap| complain("warning", gap));
        let report = match self.format {
            Format::Text => text(&pairings, &entries),
            Format::Json => format!("{:#}\n", json!({"format": 1, "differences": entries, "partial": gaps})),
            Format::Html => html::report(&pairings, &entries, &gaps)?,
        };
        emit(self.output.as_deref(), &report)?;
        Ok(match (entries.is_empty(), gaps.is_empty()) {
            (false, _) => Status::Violated,
            (true, false) => Status::Unknown,
            (true, true) => Status::Success,
        })
    }
}

fn entries<'a>(pairings: &'a [Pairing]) -> Vec<Entry<'a>> {
    let (mut entries, mut places) = (Vec::new(), HashMap::new());
    for (pairing, Pairing { models, compared }) in pairings.iter().enumerate() {
        let browsers = models.map(|model| model.browser.as_str());
        for difference in &compared.differences {
            let place = *places.entry((browsers, &difference.cause)).or_insert_with(|| {
                let clicks = clicks_to(models[0], &difference.state);
                entries.push(Entry { difference, browsers, widths: Vec::new(), clicks, pairing });
                entries.len() - 1
            });
            entries[place].widths.push(models[0].viewport.width);
        }
    }
    entries.sort_by_key(|entry| entry.difference.kind);
    entries
}

/// The way on which the crawl first came to a state.
fn clicks_to<'m>(model: &'m Model, state: &str) -> Vec<&'m str> {
    let (mut clicks, mut earlier, mut state) = (Vec::new(), &model.transitions[..], state);
    while let Some(place) = earlier.iter().position(|click| click.to == state).filter(|_| state != model.start) {
        let click = &earlier[place];
        clicks.push(if click.text.is_empty() { &*click.xpath } else { &*click.text });
        (earlier, state) = (&earlier[..place], &click.from);
    }
    clicks.reverse();
    clicks
}

/// A line for each model that is partial.
fn gaps(pairings: &[Pairing]) -> Vec<String> {
    let gap = |Model { browser, viewport, partial, .. }: &Model| {
        Some(format!("the model of {browser} at {} px is partial: {}", viewport.width, partial.as_ref()?))
    };
    let mut gaps: Vec<_> = pairings.iter().flat_map(|pairing| pairing.models).filter_map(gap).collect();
    gaps.sort();
    gaps.dedup();
    gaps
}

fn summary(pairings: &[Pairing], entries: &[Entry]) -> String {
    let pairs = pairings.iter().map(|pairing| pairing.compared.state_pairs.len()).sum();
    format!("{} in {} of states", count(entries.len(), "difference"), count(pairs, "pair"))
}

impl Entry<'_> {
    /// Where it shows.
    fn place(&self) -> String {
        let Difference { url, state, also_in, elements, .. } = self.difference;
        let widths: Vec<_> = self.widths.iter().map(u32::to_string).collect();
        let page = url.as_ref().map(|url| format!("{url}, ")).unwrap_or_default();
        let mut place = format!("{page}state {state}, at {} px", widths.join(", "));
        if !self.clicks.is_empty() {
            let clicks: Vec<_> = self.clicks.iter().map(|text| format!("{text:?}")).collect();
            place += &format!(", after clicking {}", clicks.join(", "));
        }
        for (number, noun) in [(elements.len() - 1, "more element"), (also_in.len(), "more state")] {
            if number > 0 {
                place += &format!("; {}", count(number, noun));
            }
        }
        place
    }
}

fn text(pairings: &[Pairing], entries: &[Entry]) -> String {
    let mut text = String::new();
    for entry in entries {
        let Difference { kind, elements, message, .. } = entry.difference;
        let headline = printable(&format!("{}: {}: {message}", kind.name(), elements[0].selector));
        let _ = writeln!(text, "{headline}\n  {}\n", printable(&entry.place()));
    }
    text + &summary(pairings, entries) + "\n"
}
