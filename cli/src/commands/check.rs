//! `boxproof check`: proves rules about pages.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use boxproof_logic::{Checker, Level, Method, Options, Program, Report, RuleResult};
use boxproof_solver::{Limits, certify};

use crate::load::{Browser, Page};
use crate::output::{complain, emit};
use crate::report::{Checked, json, text};
use crate::selection::Selection;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// HTML files, folders of them, or URLs
    #[arg(required = true, value_name = "PAGE")]
    pages: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// The window's widths in pixels: a range, or one number
    #[arg(long, default_value = "320..1920", value_parser = |text: &str| range(text, super::window_side))]
    width: RangeInclusive<f64>,
    /// The window's heights in pixels
    #[arg(long, default_value = "480..1080", value_parser = |text: &str| range(text, super::window_side))]
    height: RangeInclusive<f64>,
    /// The browser's default font sizes in whole pixels
    #[arg(long, default_value = "16..32", value_parser = |text: &str| range(text, super::font_size))]
    font_size: RangeInclusive<u32>,
    /// The widths of the scrollbar that a page taller than the window gets
    #[arg(long, default_value = "0,15", value_delimiter = ',', value_parser = super::scrollbar)]
    scrollbar: Vec<u32>,
    #[command(flatten)]
    browser: Browser,
    /// How to write the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Write the results to this file in place of standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The time for one page; what is left undecided is unknown [default: 60, or no limit for a sweep]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Write each solver query to this folder as SMT-LIB
    #[arg(long, value_name = "DIR")]
    dump_smt: Option<PathBuf>,
    /// Confirm each answer of the solver with a checked certificate or model; a page where that fails is an error
    #[arg(long, conflicts_with = "sweep")]
    certify: bool,
    /// Do not fold with tables: slower, but the queries to dump or certify then hold all the reasoning about widths
    #[arg(long, conflicts_with = "sweep")]
    unfolded: bool,
    /// No proof: test every whole width and font size, at the least and the greatest height
    #[arg(long)]
    sweep: bool,
}

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// For programs
    Json,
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

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let checker = Checker::new(Program::compile(&arguments.selection.rules()?)?, options(arguments))?;
    let pages = arguments.pages.iter().map(|argument| Page::named(argument).expanded());
    let pages: Vec<_> = pages.collect::<anyhow::Result<Vec<_>>>()?.into_iter().flatten().collect();
    let variants = arguments.browser.variants();
    let visits: Vec<_> = pages.iter().flat_map(|page| variants.iter().map(move |variant| (page, variant))).collect();
    let checked = checker.check_each(&visits, |(page, (label, browser)), check| {
        let name = format!("{page}{label}");
        match browser.open(page) {
            Ok(document) => {
                let report = certified(check(&document), arguments).map_err(|error| format!("{name}: {error}"));
                Checked { page: name, report, warnings: document.warnings() }
            }
            Err(error) => Checked { page: name, report: Err(format!("{error:#}")), warnings: Vec::new() },
        }
    });
    for Checked { page, report, warnings } in &checked {
        warnings.iter().for_each(|warning| complain("warning", &format!("{page}: {warning}")));
        report.as_ref().err().into_iter().for_each(|error| complain("error", error));
    }
    if let Some(folder) = &arguments.dump_smt {
        dump_queries(folder, &checked).with_context(|| format!("cannot write to {}", folder.display()))?;
    }
    let text = match arguments.format {
        Format::Text => text::write(&checked, checker.options()),
        Format::Json => json::write(&checked),
    };
    emit(arguments.output.as_deref(), &text)?;
    let of_page =
        |page: &Checked| page.report.as_ref().map_or(Some(Status::BadInput), |it| it.results.iter().map(status).max());
    Ok(checked.iter().filter_map(of_page).max().unwrap_or(Status::Success))
}

fn options(arguments: &Arguments) -> Options {
    let mut scrollbars = arguments.scrollbar.clone();
    scrollbars.sort_unstable();
    scrollbars.dedup();
    Options {
        width: arguments.width.clone(),
        height: arguments.height.clone(),
        font_size: arguments.font_size.clone(),
        scrollbars,
        method: if arguments.sweep { Method::Sweep } else { Method::Prove },
        timeout: arguments.timeout.or((!arguments.sweep).then_some(DEFAULT_TIMEOUT)),
        jobs: arguments.jobs.map(usize::from),
        tables: !arguments.unfolded,
        record_queries: arguments.certify || arguments.dump_smt.is_some(),
        ..Options::default()
    }
}

/// The report, if every answer of the solver behind it is confirmed. That gets as much time again as the page had.
fn certified(report: Report, arguments: &Arguments) -> Result<Report, String> {
    if arguments.certify {
        let deadline = Instant::now().checked_add(arguments.timeout.unwrap_or(DEFAULT_TIMEOUT));
        let limits = Limits { deadline, ..Limits::default() };
        let distinct = BTreeSet::from_iter(&report.queries);
        distinct.into_iter().try_for_each(|script| certify(script, &limits)).map_err(|error| error.to_string())?;
    }
    Ok(report)
}

fn status(result: &RuleResult) -> Status {
    match result.reason {
        _ if result.violations.iter().any(|violation| violation.level == Level::Failure) => Status::Violated,
        Some(_) => Status::Unknown,
        None => Status::Success,
    }
}

fn dump_queries(folder: &Path, checked: &[Checked]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    for (page, report) in checked.iter().enumerate().filter_map(|(page, it)| Some((page + 1, it.report.as_ref().ok()?)))
    {
        for (query, script) in report.queries.iter().enumerate() {
            std::fs::write(folder.join(format!("page-{page}-query-{:05}.smt2", query + 1)), script)?;
        }
    }
    Ok(())
}
