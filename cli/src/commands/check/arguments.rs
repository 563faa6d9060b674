//! The flags of `check` and `boxproof.toml` in, the settings that they amount to out.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use boxproof_conformance::browser::Credentials;
use boxproof_layout::style::Variation;
use boxproof_logic::{Method, Options};

use crate::commands::{font_size, scrollbar, window_side};
use crate::config::{self, Config};
use crate::load::{Browser, Page};
use crate::selection::Selection;

#[derive(clap::Args)]
pub struct Arguments {
    /// HTML files, folders of them, globs, URLs or sitemaps
    #[arg(required = true, value_name = "PAGE")]
    pub(super) pages: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) selection: Selection,
    /// The window's widths in pixels: a range, or one number [default: 320..1920]
    #[arg(long, value_parser = sides)]
    pub(super) width: Option<RangeInclusive<f64>>,
    /// The window's heights in pixels [default: 480..1080]
    #[arg(long, value_parser = sides)]
    pub(super) height: Option<RangeInclusive<f64>>,
    /// The browser's default font sizes in whole pixels [default: 16..32]
    #[arg(long, value_parser = font_sizes)]
    pub(super) font_size: Option<RangeInclusive<u32>>,
    /// The widths of the scrollbar that a page taller than the window gets [default: 0,15]
    #[arg(long, value_delimiter = ',', value_parser = scrollbar)]
    pub(super) scrollbar: Option<Vec<u32>>,
    /// Content that may have any size in a range: '.price:text=100%..160%', '.ad:height=0..250px' or '.ad:width=…'
    #[arg(long = "vary", value_name = "SELECTOR:WHAT=RANGE")]
    pub(super) variations: Vec<Variation>,
    /// The file of settings [default: boxproof.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    /// Read no file of settings
    #[arg(long, conflicts_with = "config")]
    pub(super) no_config: bool,
    /// A file of accepted failures, so that only new ones fail
    #[arg(long, value_name = "FILE")]
    pub(super) baseline: Option<PathBuf>,
    /// Accept the present failures, and write them to the baseline
    #[arg(long)]
    pub(super) update_baseline: bool,
    /// Check only every Nth page, from the Kth
    #[arg(long, value_name = "K/N", default_value = "1/1", value_parser = shard)]
    pub(super) shard: (usize, usize),
    /// The folder that URLs such as /main.css refer to [default: a folder that is named as a PAGE]
    #[arg(long = "root", value_name = "DIR")]
    pub(super) site_root: Option<PathBuf>,
    /// A header such as 'Cookie: id=1', sent only to the origins of the URLs that are named as a PAGE
    #[arg(long = "header", value_name = "NAME: VALUE", value_parser = header)]
    pub(super) headers: Vec<(String, String)>,
    /// Open each failure's window in Chromium, and see whether the page is the same there
    #[arg(long, conflicts_with = "state")]
    pub(super) confirm: bool,
    /// Run the scripts of each page in Chromium first, and check what they leave
    #[arg(long)]
    pub(super) render: bool,
    /// Check again whenever a file that was read changes
    #[arg(long, conflicts_with = "update_baseline")]
    pub(super) watch: bool,
    #[command(flatten)]
    pub(super) browser: Browser,
    /// How to write the results
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: Format,
    /// Write the results to this file in place of standard output
    #[arg(long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// The time for one page; what is left undecided is unknown [default: 60, or no limit for a sweep]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(super) timeout: Option<Duration>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(super) jobs: Option<u16>,
    /// Write each solver query to this folder as SMT-LIB
    #[arg(long, value_name = "DIR")]
    pub(super) dump_smt: Option<PathBuf>,
    /// Confirm each answer of the solver with a checked certificate or model; a page where that fails is an error
    #[arg(long, conflicts_with = "sweep")]
    pub(super) certify: bool,
    /// Do not fold with tables: slower, but the queries to dump or certify then hold all the reasoning about widths
    #[arg(long, conflicts_with = "sweep")]
    pub(super) unfolded: bool,
    /// No proof: test every whole width and font size, at the least and the greatest height
    #[arg(long)]
    pub(super) sweep: bool,
}

pub(super) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// For people
    Text,
    /// For programs
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, for CI servers
    Junit,
    /// One page with pictures
    Html,
}

fn range<T: PartialOrd>(text: &str, end: fn(&str) -> Result<T, String>) -> Result<RangeInclusive<T>, String> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    Some(end(low)?..=end(high)?)
        .filter(|range| !range.is_empty())
        .ok_or_else(|| "the lesser end comes first".to_owned())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("expected a positive number of seconds")
}

fn sides(text: &str) -> Result<RangeInclusive<f64>, String> {
    range(text, window_side)
}

fn font_sizes(text: &str) -> Result<RangeInclusive<u32>, String> {
    range(text, font_size)
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
    numbers.filter(|&(k, n)| (1..=n).contains(&k)).ok_or("expected K/N with K from 1 to N, such as 2/4")
}

fn header(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once(':').map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()));
    parts.filter(|(name, _)| !name.is_empty()).ok_or("expected a name, a colon and a value")
}

impl Arguments {
    /// The file of settings, or an empty one.
    pub(super) fn config(&self) -> anyhow::Result<Config> {
        let usual = Some(Path::new(config::USUAL_NAME)).filter(|path| !self.no_config && path.exists());
        Ok(self.config.as_deref().or(usual).map(Config::read).transpose()?.unwrap_or_default())
    }

    /// How pages are loaded.
    pub(super) fn browser(&self, config: &Config) -> anyhow::Result<Browser> {
        let remote = |argument: &PathBuf| if let Page::Remote(url) = Page::named(argument) { Some(url) } else { None };
        let origins: Vec<_> = self.pages.iter().filter_map(remote).collect();
        ensure!(self.headers.is_empty() || !origins.is_empty(), "--header needs a URL among the pages");
        let root = self.site_root.clone().or_else(|| config.root.clone());
        if let Some(root) = &root {
            ensure!(root.is_dir(), "the root {} is not a folder", root.display());
        }
        Ok(Browser {
            fonts: self.browser.fonts.clone().or_else(|| config.fonts.clone()),
            root,
            runs_scripts: self.render,
            credentials: Credentials { headers: self.headers.clone(), origins },
            ..self.browser.clone()
        })
    }

    /// What is proved, and how.
    pub(super) fn options(&self, config: &Config) -> anyhow::Result<Options> {
        let usual = Options::default();
        let width = config.width.as_ref().map(|it| config.parse("width", it, sides)).transpose()?;
        let height = config.height.as_ref().map(|it| config.parse("height", it, sides)).transpose()?;
        let font_size = config.font_size.as_ref().map(|it| config.parse("font-size", it, font_sizes)).transpose()?;
        let scrollbars = config
            .scrollbar
            .as_ref()
            .map(|all| all.iter().map(|it| config.parse("scrollbar", it, scrollbar)).collect::<anyhow::Result<_>>());
        let mut scrollbars = self.scrollbar.clone().or(scrollbars.transpose()?).unwrap_or(usual.scrollbars);
        scrollbars.sort_unstable();
        scrollbars.dedup();
        let variation = |text: &str| text.parse::<Variation>().map_err(|error| error.to_string());
        let variations = config.vary.iter().map(|it| config.parse("vary", it, variation));
        Ok(Options {
            variations: variations.chain(self.variations.iter().cloned().map(Ok)).collect::<anyhow::Result<_>>()?,
            width: self.width.clone().or(width).unwrap_or(usual.width),
            height: self.height.clone().or(height).unwrap_or(usual.height),
            font_size: self.font_size.clone().or(font_size).unwrap_or(usual.font_size),
            scrollbars,
            method: if self.sweep { Method::Sweep } else { Method::Prove },
            timeout: self.timeout.or((!self.sweep).then_some(DEFAULT_TIMEOUT)),
            jobs: self.jobs.map(usize::from),
            tables: !self.unfolded,
            record_queries: self.certify || self.dump_smt.is_some(),
            doubt_unmatched: false,
            ..usual
        })
    }
}
