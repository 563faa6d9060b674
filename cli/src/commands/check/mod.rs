//! `boxproof check`: proves rules about pages.

mod arguments;
mod visit;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use anyhow::{Context, ensure};
use boxproof_logic::{Checker, Level, Program, RuleResult};

pub use self::arguments::Arguments;
use self::arguments::Format;
use self::visit::Visitor;
use crate::baseline::Baseline;
use crate::confirm::confirm;
use crate::load::{Browser, Page, watch};
use crate::output::{complain, emit, emit_parts};
use crate::progress::Progress;
use crate::report::{Checked, html, json, junit, sarif, text};
use crate::status::Status;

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
    let config = arguments.config()?;
    let rules = arguments.selection.rules(&config)?;
    let checker = Checker::new(Program::compile(&rules)?, arguments.options(&config)?)?;
    let baseline_file = arguments.baseline.as_ref().or(config.baseline.as_ref());
    ensure!(baseline_file.is_some() || !arguments.update_baseline, "--update-baseline needs --baseline FILE");
    let baseline = baseline_file.filter(|path| path.exists() || !arguments.update_baseline);
    let visitor =
        Visitor::new(arguments, &config, &rules, baseline.map_or(Ok(Baseline::empty()), |path| Baseline::read(path))?)?;

    let browser = arguments.browser(&config)?;
    let (pages, variants) = (pages(arguments, &browser)?, browser.variants());
    let visits: Vec<_> = pages.iter().flat_map(|page| variants.iter().map(move |variant| (page, variant))).collect();
    let progress = Progress::new(visits.len(), "pages");
    let mut checked = checker.check_each(&visits, |(page, variant), check| {
        let checked = visitor.visit(page, variant, check, visits.len() == 1 && !arguments.watch);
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
    let (output, options) = (arguments.output.as_deref(), checker.options());
    match arguments.format {
        Format::Text => emit_parts(output, text::write(&checked, options)),
        Format::Json => emit_parts(output, json::write(&checked)),
        Format::Sarif => emit_parts(output, sarif::write(&checked, &rules, options)),
        Format::Junit => emit_parts(output, junit::write(&checked, options)),
        Format::Html => emit(output, &html::write(&checked, options)),
    }?;
    let of_page =
        |page: &Checked| page.report.as_ref().map_or(Some(Status::BadInput), |it| it.results.iter().map(status).max());
    Ok(checked.iter().filter_map(of_page).max().unwrap_or(Status::Success))
}

/// The pages of this shard, each with its root.
fn pages(arguments: &Arguments, browser: &Browser) -> anyhow::Result<Vec<(Page, Option<PathBuf>)>> {
    let pages = arguments.pages.iter().map(|argument| browser.pages(argument)).collect::<anyhow::Result<Vec<_>>>()?;
    let output = arguments.output.as_ref().and_then(|path| path.canonicalize().ok());
    // An HTML report in the site's folder is no page of the site.
    let is_report =
        |page: &Page| matches!(page, Page::File(path) if output.is_some() && path.canonicalize().ok() == output);
    let (shard, shards) = arguments.shard;
    Ok(pages.into_iter().flatten().filter(|(page, _)| !is_report(page)).skip(shard - 1).step_by(shards).collect())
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
