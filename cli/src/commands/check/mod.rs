//! `boxproof check`: proves rules about pages.

mod visit;

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use boxproof_conformance::browser::Credentials;
use boxproof_layout::style::Variation;
use boxproof_logic::{Checker, Level, Method, Options, Program, Report, RuleResult};
use boxproof_solver::{Limits, certify};

use self::visit::Visitor;
use crate::baseline::Baseline;
use crate::config::{self, Config};
use crate::confirm::confirm;
use crate::load::{Browser, Page, watch};
use crate::output::{complain, emit};
use crate::progress::Progress;
use crate::report::{Checked, html, json, junit, sarif, text};
use crate::selection::Selection;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// HTML files, folders of them, globs, URLs or sitemaps
    #[arg(required = true, value_name = "PAGE")]
    pages: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// The window's widths in pixels: a range, or one number [default: 320..1920]
    #[arg(long, value_parser = sides)]
    width: Option<RangeInclusive<f64>>,
    /// The window's heights in pixels [default: 480..1080]
    #[arg(long, value_parser = sides)]
    height: Option<RangeInclusive<f64>>,
    /// The browser's default font sizes in whole pixels [default: 16..32]
    #[arg(long, value_parser = font_sizes)]
    font_size: Option<RangeInclusive<u32>>,
    /// The widths of the scrollbar that a page taller than the window gets [default: 0,15]
    #[arg(long, value_delimiter = ',', value_parser = super::scrollbar)]
    scrollbar: Option<Vec<u32>>,
    /// Content that may have any size in a range: '.price:text=100%..160%', '.ad:height=0..250px' or '.ad:width=…'
    #[arg(long = "vary", value_name = "SELECTOR:WHAT=RANGE")]
    variations: Vec<Variation>,
    /// The file of settings [default: boxproof.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no file of settings
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
    /// A file of accepted failures, so that only new ones fail
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept the present failures, and write them to the baseline
    #[arg(long)]
    update_baseline: bool,
    /// Check only every Nth page, from the Kth
    #[arg(long, value_name = "K/N", default_value = "1/1", value_parser = shard)]
    shard: (usize, usize),
    /// The folder that URLs such as /main.css refer to [default: a folder that is named as a PAGE]
    #[arg(long = "root", value_name = "DIR")]
    site_root: Option<PathBuf>,
    /// A header such as 'Cookie: id=1', sent only to the origins of the URLs that are named as a PAGE
    #[arg(long = "header", value_name = "NAME: VALUE", value_parser = header)]
    headers: Vec<(String, String)>,
    /// Open each failure's window in Chromium, and see whether the page is the same there
    #[arg(long, conflicts_with_all = ["media", "state"])]
    confirm: bool,
    /// Run the scripts of each page in Chromium first, and check what they leave
    #[arg(long, conflicts_with = "confirm")]
    render: bool,
    /// Check again whenever a file that was read changes
    #[arg(long, conflicts_with = "update_baseline")]
    watch: bool,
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

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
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
    range(text, super::window_side)
}

fn font_sizes(text: &str) -> Result<RangeInclusive<u32>, String> {
    range(text, super::font_size)
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
    numbers.filter(|&(k, n)| (1..=n).contains(&k)).ok_or("expected K/N with K from 1 to N, such as 2/4")
}

fn header(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once(':').map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()));
    parts.filter(|(name, _)| !name.is_empty()).ok_or("expected a name, a colon and a value")
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    if !arguments.watch {
        return check(arguments);
    }
    loop {
        watch::until_change(|| {
            if let Err(error) = check(arguments) {
                complain("error", &format!("{error:#}"));
            }
            complain("watching", "Ctrl-C ends it");
        });
    }
}

fn check(arguments: &Arguments) -> anyhow::Result<Status> {
    let usual = Some(Path::new(config::USUAL_NAME)).filter(|path| !arguments.no_config && path.exists());
    let config = arguments.config.as_deref().or(usual).map(Config::read).transpose()?.unwrap_or_default();
    let rules = arguments.selection.rules(&config)?;
    let checker = Checker::new(Program::compile(&rules)?, options(arguments, &config)?)?;
    let baseline_file = arguments.baseline.as_ref().or(config.baseline.as_ref());
    ensure!(baseline_file.is_some() || !arguments.update_baseline, "--update-baseline needs --baseline FILE");
    let baseline = baseline_file.filter(|path| path.exists() || !arguments.update_baseline);
    let visitor =
        Visitor::new(arguments, &config, &rules, baseline.map_or(Ok(Baseline::empty()), |path| Baseline::read(path))?)?;

    let browser = browser(arguments, &config)?;
    let pages = arguments.pages.iter().map(|argument| browser.pages(argument)).collect::<anyhow::Result<Vec<_>>>()?;
    let (variants, (shard, shards)) = (browser.variants(), arguments.shard);
    let output = arguments.output.as_ref().and_then(|path| path.canonicalize().ok());
    // An HTML report in the site's folder is no page of the site.
    let is_report =
        |page: &Page| matches!(page, Page::File(path) if output.is_some() && path.canonicalize().ok() == output);
    let pages = pages.iter().flatten().filter(|(page, _)| !is_report(page)).skip(shard - 1).step_by(shards);
    let visits: Vec<_> = pages.flat_map(|page| variants.iter().map(move |variant| (page, variant))).collect();
    let progress = Progress::new(visits.len(), "pages");
    let mut checked = checker.check_each(&visits, |(page, variant), check| {
        let checked = visitor.visit(page, variant, check);
        progress.step();
        checked
    });
    drop(progress);
    confirm(&mut checked, &browser)?;
    doubt_unmatched(&mut checked);
    for page in &checked {
        page.warnings.iter().for_each(|warning| complain("warning", &format!("{}: {warning}", page.name())));
        page.report.as_ref().err().into_iter().for_each(|error| complain("error", error));
    }
    if let Some(path) = baseline_file.filter(|_| arguments.update_baseline) {
        visitor.baseline.lock().unwrap_or_else(PoisonError::into_inner).write(path)?;
    }
    if let Some(folder) = &arguments.dump_smt {
        dump_queries(folder, &checked).with_context(|| format!("cannot write to {}", folder.display()))?;
    }
    let text = match arguments.format {
        Format::Text => text::write(&checked, checker.options()),
        Format::Json => json::write(&checked),
        Format::Sarif => sarif::write(&checked, &rules, checker.options()),
        Format::Junit => junit::write(&checked, checker.options()),
        Format::Html => html::write(&checked, checker.options()),
    };
    emit(arguments.output.as_deref(), &text)?;
    let of_page =
        |page: &Checked| page.report.as_ref().map_or(Some(Status::BadInput), |it| it.results.iter().map(status).max());
    Ok(checked.iter().filter_map(of_page).max().unwrap_or(Status::Success))
}

/// A selector need not match on every page of a site, but one that matches on none is likely a typo.
fn doubt_unmatched(checked: &mut [Checked]) {
    let mut nowhere = HashMap::<String, Vec<String>>::new();
    for result in checked.iter().flat_map(Checked::results) {
        let left = nowhere.entry(result.rule.clone()).or_insert_with(|| result.unmatched.clone());
        left.retain(|selector| result.unmatched.contains(selector));
    }
    for Checked { report, warnings, .. } in checked {
        for result in report.iter_mut().flat_map(|report| &mut report.results) {
            result.unmatched.clone_from(&nowhere[&result.rule]);
            result.doubt_unmatched();
            let said = result.unmatched.iter().map(|selector| format!("no element matches `{selector}`"));
            let new: Vec<_> = said.filter(|warning| !warnings.contains(warning)).collect();
            warnings.extend(new);
        }
    }
}

fn browser(arguments: &Arguments, config: &Config) -> anyhow::Result<Browser> {
    let remote = |argument: &PathBuf| if let Page::Remote(url) = Page::named(argument) { Some(url) } else { None };
    let origins: Vec<_> = arguments.pages.iter().filter_map(remote).collect();
    ensure!(arguments.headers.is_empty() || !origins.is_empty(), "--header needs a URL among the pages");
    let root = arguments.site_root.clone().or_else(|| config.root.clone());
    if let Some(root) = &root {
        ensure!(root.is_dir(), "the root {} is not a folder", root.display());
    }
    Ok(Browser {
        fonts: arguments.browser.fonts.clone().or_else(|| config.fonts.clone()),
        root,
        runs_scripts: arguments.render,
        credentials: Credentials { headers: arguments.headers.clone(), origins },
        ..arguments.browser.clone()
    })
}

fn options(arguments: &Arguments, config: &Config) -> anyhow::Result<Options> {
    let usual = Options::default();
    let width = config.width.as_ref().map(|it| config.parse("width", it, sides)).transpose()?;
    let height = config.height.as_ref().map(|it| config.parse("height", it, sides)).transpose()?;
    let font_size = config.font_size.as_ref().map(|it| config.parse("font-size", it, font_sizes)).transpose()?;
    let scrollbars = config
        .scrollbar
        .as_ref()
        .map(|all| all.iter().map(|it| config.parse("scrollbar", it, super::scrollbar)).collect::<anyhow::Result<_>>());
    let mut scrollbars = arguments.scrollbar.clone().or(scrollbars.transpose()?).unwrap_or(usual.scrollbars);
    scrollbars.sort_unstable();
    scrollbars.dedup();
    let variation = |text: &str| text.parse::<Variation>().map_err(|error| error.to_string());
    let variations = config.vary.iter().map(|it| config.parse("vary", it, variation));
    Ok(Options {
        variations: variations.chain(arguments.variations.iter().cloned().map(Ok)).collect::<anyhow::Result<_>>()?,
        width: arguments.width.clone().or(width).unwrap_or(usual.width),
        height: arguments.height.clone().or(height).unwrap_or(usual.height),
        font_size: arguments.font_size.clone().or(font_size).unwrap_or(usual.font_size),
        scrollbars,
        method: if arguments.sweep { Method::Sweep } else { Method::Prove },
        timeout: arguments.timeout.or((!arguments.sweep).then_some(DEFAULT_TIMEOUT)),
        jobs: arguments.jobs.map(usize::from),
        tables: !arguments.unfolded,
        record_queries: arguments.certify || arguments.dump_smt.is_some(),
        doubt_unmatched: false,
        ..usual
    })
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
