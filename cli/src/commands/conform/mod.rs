//! `boxproof conform`: the layout model against a real browser.

mod describe;
mod generated;
mod pages;

use std::path::PathBuf;

use boxproof_conformance::TOLERANCE;
use boxproof_conformance::browser::{CLASSIC_SCROLLBAR, Kind, Scrollbars, Settings};
use boxproof_conformance::generate::Feature;
use boxproof_layout::prove_float_rules;
use clap::{ArgGroup, value_parser};

use crate::load;
use crate::output::emit;
use crate::status::Status;

const SIDES: std::ops::RangeInclusive<i64> = 1..=super::MOST_PIXELS as i64;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("task").required(true).args(["pages", "generate", "floats"]))]
#[command(mut_arg("screen", |screen| screen.default_value("800x600").help("The size of the screen")))]
pub struct Arguments {
    /// HTML files, folders of tests, or URLs
    #[arg(value_name = "PAGE")]
    pages: Vec<PathBuf>,
    /// chromium or firefox
    #[arg(long = "browser", value_name = "NAME", default_value = "chromium")]
    kind: Kind,
    /// The window's widths [default: around those where the layout changes; 800 for a folder]
    #[arg(long = "width", value_name = "W,...", value_delimiter = ',', value_parser = value_parser!(u32).range(SIDES))]
    widths: Vec<u32>,
    /// The window's height in pixels
    #[arg(long, default_value = "600", value_parser = value_parser!(u32).range(SIDES))]
    height: u32,
    /// The browser's default font size in pixels
    #[arg(long, default_value = "16", value_parser = super::font_size)]
    font_size: u32,
    /// The width of scrollbars: 0 or 15
    #[arg(long, default_value = "0", value_parser = scrollbars)]
    scrollbar: Scrollbars,
    #[command(flatten)]
    loading: load::Browser,
    /// How many pixels an edge may be off [default: 1/6]
    #[arg(long, value_name = "PX", value_parser = tolerance)]
    tolerance: Option<f64>,
    /// List every box that differs, and every element with both its rectangles
    #[arg(short, long)]
    verbose: bool,
    /// Of a folder with a tests.tsv, take this group only
    #[arg(long, value_name = "NAME", requires = "pages")]
    group: Option<String>,
    /// Write the browser's geometry beside each page, as NAME.json
    #[arg(long, conflicts_with_all = ["generate", "floats"])]
    record: bool,
    /// Compare this many random pages, and shrink those that differ
    #[arg(long, value_name = "N")]
    generate: Option<u64>,
    /// The seed of the first random page; each further page has the next
    #[arg(long, default_value = "0", conflicts_with_all = ["pages", "floats"])]
    seed: u64,
    /// Some of blocks, floats, inlines, direction, positioned, tables, flex and grid [default: all but the last two]
    #[arg(long, value_name = "A,...", value_delimiter = ',', conflicts_with_all = ["pages", "floats"])]
    features: Vec<Feature>,
    /// Write each shrunk page into this folder, with the browser's geometry
    #[arg(long, value_name = "DIR", conflicts_with_all = ["pages", "floats"])]
    output: Option<PathBuf>,
    /// Prove the float rules for this many registers on each side; needs no browser
    #[arg(long, value_name = "K", value_parser = value_parser!(u8).range(1..=64))]
    floats: Option<u8>,
}

fn scrollbars(text: &str) -> Result<Scrollbars, String> {
    match text.trim().parse() {
        Ok(0) => Ok(Scrollbars::Hidden),
        Ok(CLASSIC_SCROLLBAR) => Ok(Scrollbars::Classic),
        _ => Err(format!("a browser's scrollbars are 0 or {CLASSIC_SCROLLBAR} pixels wide")),
    }
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let pixels = text.trim().parse().ok().filter(|pixels: &f64| pixels.is_finite() && *pixels >= 0.0);
    pixels.ok_or("expected a number of pixels, 0 or more")
}

impl Arguments {
    fn settings(&self) -> Settings {
        let defaults = Settings::default();
        Settings {
            kind: self.kind,
            font_size: self.font_size,
            fonts: self.loading.fonts.clone(),
            scrollbars: self.scrollbar,
            screen: self.loading.screen.map_or(defaults.screen, |(width, height)| (width as u32, height as u32)),
            network: self.loading.network,
            ..defaults
        }
    }

    fn tolerance(&self) -> f64 {
        self.tolerance.unwrap_or(TOLERANCE)
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    match (arguments.floats, arguments.generate) {
        (Some(registers), _) => prove_floats(registers.into()),
        (_, Some(count)) => generated::run(arguments, count),
        _ => pages::run(arguments),
    }
}

fn prove_floats(registers: usize) -> anyhow::Result<Status> {
    let (text, status) = match prove_float_rules(registers) {
        Ok(claims) => (claims.iter().map(|claim| format!("proved: {claim}\n")).collect(), Status::Success),
        Err(error) => (format!("{error}\n"), Status::Violated),
    };
    emit(None, &text)?;
    Ok(status)
}
