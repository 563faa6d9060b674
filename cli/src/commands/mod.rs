//! One file for each command.

mod check;
mod conform;
mod layout;
mod manual;
mod rules;
mod serve;
mod smt;
mod xbi;

use crate::status::Status;

/// The largest window side, in pixels.
const MOST_PIXELS: f64 = 100_000.0;
/// The largest font size or scrollbar width, in pixels.
const MOST_SMALL_PIXELS: u32 = 200;

/// What to do.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Prove rules about pages at every window size and font size
    Check(Box<check::Arguments>),
    /// Lay a page out in one window, and print its boxes or draw them
    Layout(layout::Arguments),
    /// Compare the layout model with a real browser
    Conform(conform::Arguments),
    /// Find the differences between browsers on a live site
    Xbi(Box<xbi::Arguments>),
    /// Record a model of a site in one browser
    Crawl(Box<xbi::crawl::Arguments>),
    /// Find the differences between two recorded models
    Compare(xbi::compare::Arguments),
    /// Run checks and comparisons from a web page on this machine
    Serve(serve::Arguments),
    /// List the built-in rules, or show one with its source
    Rules(rules::Arguments),
    /// Solve an SMT-LIB script in QF_LRA or QF_RDL
    Smt(smt::Arguments),
    /// Print completions for a shell
    Completions(manual::Completions),
    /// Print a man page
    Man(manual::Man),
}

impl Command {
    /// Does it.
    pub fn run(self) -> anyhow::Result<Status> {
        match self {
            Command::Check(arguments) => check::run(&arguments),
            Command::Completions(arguments) => manual::completions(&arguments),
            Command::Man(arguments) => manual::man(&arguments),
            Command::Rules(arguments) => rules::run(&arguments),
            Command::Smt(arguments) => smt::run(&arguments),
            Command::Layout(arguments) => layout::run(&arguments),
            Command::Conform(arguments) => conform::run(&arguments),
            Command::Xbi(arguments) => xbi::run(&arguments),
            Command::Crawl(arguments) => xbi::crawl::run(&arguments),
            Command::Compare(arguments) => xbi::compare::run(&arguments),
            Command::Serve(arguments) => serve::run(&arguments),
        }
    }
}

fn window_side(text: &str) -> Result<f64, String> {
    let pixels = text.trim().parse().ok().filter(|pixels| (1.0..=MOST_PIXELS).contains(pixels));
    pixels.ok_or_else(|| format!("expected a number of pixels from 1 to {MOST_PIXELS}"))
}

fn whole_pixels(text: &str, least: u32) -> Result<u32, String> {
    let pixels = text.trim().parse().ok().filter(|pixels| (least..=MOST_SMALL_PIXELS).contains(pixels));
    pixels.ok_or_else(|| format!("expected a whole number of pixels from {least} to {MOST_SMALL_PIXELS}"))
}

fn font_size(text: &str) -> Result<u32, String> {
    whole_pixels(text, 1)
}

fn scrollbar(text: &str) -> Result<u32, String> {
    whole_pixels(text, 0)
}
