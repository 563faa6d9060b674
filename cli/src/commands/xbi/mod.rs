//! `boxproof xbi`: crawls a site in several browsers side by side, and compares each with the first.

pub mod compare;
pub mod crawl;
mod departure;
mod site;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use boxproof_conformance::browser::Settings;
use boxproof_conformance::interrupt::Scratch;
use boxproof_conformance::widths::{layout_changes, telling_widths};
use boxproof_conformance::xbi::Model;

use self::site::{Crawling, SIDES, Site};
use crate::differences::{Pairing, Reporting};
use crate::output::complain;
use crate::status::Status;

/// The widths among which changes of layout are sought, and how many of those are visited.
const RANGE: RangeInclusive<u32> = 320..=1920;
const MOST_CHANGES: usize = 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// Two or more of chromium and firefox; with --webdriver, any that the server has
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', default_value = "chromium,firefox")]
    browsers: Vec<String>,
    /// The window's widths, or `auto` for those around which the first page's layout changes
    #[arg(long, value_name = "W,...", default_value = "1280", value_parser = widths)]
    widths: Widths,
    /// Keep the models in this folder
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
    #[command(flatten)]
    crawling: Crawling,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Clone)]
enum Widths {
    Auto,
    Given(Vec<u32>),
}

fn widths(text: &str) -> Result<Widths, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(Widths::Auto);
    }
    let width = |text: &str| text.trim().parse().ok().filter(|width| SIDES.contains(&i64::from(*width)));
    let widths = text.split(',').map(width).collect::<Option<_>>().map(Widths::Given);
    widths.ok_or_else(|| format!("expected `auto`, or whole numbers from {} to {}", SIDES.start(), SIDES.end()))
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    ensure!(arguments.browsers.len() > 1, "--browsers needs two browsers or more");
    let site = arguments.crawling.open()?;
    let widths = match &arguments.widths {
        Widths::Given(widths) => widths.clone(),
        Widths::Auto => {
            let document = site.document(&site.url).context("--widths auto")?;
            let changes = layout_changes(&document, RANGE, site.crawling.height, Settings::default().font_size);
            let widths = telling_widths(&changes, RANGE, MOST_CHANGES);
            complain("widths", &format!("{widths:?}"));
            widths
        }
    };
    let scratch = Scratch::new()?;
    let models = crawl_all(&site, &arguments.browsers, &widths, arguments.models.as_deref().unwrap_or(scratch.path()))?;
    let mut pairings = Vec::new();
    for others in &models[1..] {
        for (first, other) in models[0].iter().zip(others) {
            let mut pairing = Pairing::new([first, other])?;
            departure::annotate(&site, &mut pairing);
            pairings.push(pairing);
        }
    }
    arguments.reporting.write(pairings)
}

/// For each browser, its model at each width.
fn crawl_all(site: &Site, browsers: &[String], widths: &[u32], folder: &Path) -> anyhow::Result<Vec<Vec<Model>>> {
    let crawl = |(place, name): (usize, &String)| {
        // A new browser for each width, so that no crawl sees the cookies of another.
        let at_width = |&width: &u32| {
            let plain_name = name.replace(|letter: char| !letter.is_alphanumeric(), "-");
            site.crawl(
                &mut site.browser(name)?,
                name,
                width,
                &folder.join(format!("{}-{plain_name}-{width}", place + 1)),
            )
        };
        widths.iter().map(at_width).collect()
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = browsers.iter().enumerate().map(|job| scope.spawn(move || crawl(job))).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
