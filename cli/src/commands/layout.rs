//! `boxproof layout`: one rendering of one page.

use std::path::PathBuf;

use boxproof_layout::{Snapshot, View};

use crate::load::{Browser, Page};
use crate::output::{complain, emit};
use crate::report::{geometry, svg};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// An HTML file or a URL
    page: PathBuf,
    /// The window's width in pixels
    #[arg(long, default_value = "800", value_parser = super::window_side)]
    width: f64,
    /// The window's height in pixels
    #[arg(long, default_value = "600", value_parser = super::window_side)]
    height: f64,
    /// The browser's default font size in pixels
    #[arg(long, default_value = "16", value_parser = super::font_size)]
    font_size: u32,
    /// The width of the scrollbar that a page taller than the window gets
    #[arg(long, default_value = "0", value_parser = super::scrollbar)]
    scrollbar: u32,
    #[command(flatten)]
    browser: Browser,
    /// How to write the result
    #[arg(long, value_enum, default_value = "json")]
    format: Format,
    /// Write the result to this file in place of standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The rectangle of each element
    Json,
    /// A picture of the boxes and the text
    Svg,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let &Arguments { width, height, font_size, scrollbar, .. } = arguments;
    let document = arguments.browser.open(&Page::named(&arguments.page))?;
    let snapshot = Snapshot::new(&document, View { width, height, font_size, scrollbar });
    for warning in document.missing_sheets.iter().chain(&document.warnings()) {
        complain("warning", warning);
    }
    let text = match arguments.format {
        Format::Json => geometry::write(&document, &snapshot),
        Format::Svg => svg::draw(&snapshot),
    };
    emit(arguments.output.as_deref(), &text)?;
    Ok(Status::Success)
}
