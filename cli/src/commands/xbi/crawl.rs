//! `boxproof crawl`: records a model of a site in one browser.

use std::path::PathBuf;

use anyhow::ensure;
use boxproof_conformance::xbi::Model;

use super::site::{Crawling, SIDES};
use crate::output::{complain, emit};
use crate::report::count;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// chromium or firefox; with --webdriver, any that the server has
    #[arg(long, value_name = "NAME", default_value = "chromium")]
    browser: String,
    /// The folder for the model: a new or empty one, or one with an earlier model
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
    /// The window's width in pixels
    #[arg(long, default_value = "1280", value_parser = clap::value_parser!(u32).range(SIDES))]
    width: u32,
    #[command(flatten)]
    crawling: Crawling,
}

pub fn run(Arguments { browser, output, width, crawling }: &Arguments) -> anyhow::Result<Status> {
    let is_empty = !output.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    ensure!(is_empty || Model::load(output).is_ok(), "{} holds something other than a model", output.display());
    let site = crawling.open()?;
    let model = site.crawl(&mut site.browser(browser)?, browser, *width, output)?;
    let (states, transitions) = (count(model.states.len(), "state"), count(model.transitions.len(), "transition"));
    emit(None, &format!("{states} and {transitions} in {}\n", output.display()))?;
    Ok(model.partial.map_or(Status::Success, |cause| {
        complain("warning", &format!("the model is partial: {cause}"));
        Status::Unknown
    }))
}
