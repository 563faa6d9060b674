//! Checks pages that are held in memory.

use std::io;
use std::sync::Arc;

use boxproof_logic::layout::Document;
use boxproof_logic::layout::style::{Environment, Url};
use boxproof_logic::{Checker, Options, Program, Report, Rule, RuleResult, Verdict};
use boxproof_text::Installed;

/// A page with the files that it links to.
pub fn site(html: &str, files: Vec<(&'static str, Vec<u8>)>) -> Document {
    let html = html.to_owned();
    let load = move |url: &Url| match files.iter().find(|(name, _)| url.path()[1..] == **name) {
        Some((_, bytes)) => Ok(bytes.clone()),
        None if url.path() == "/" => Ok(html.clone().into_bytes()),
        None => Err(io::ErrorKind::NotFound.into()),
    };
    let environment = Environment { fonts: Installed::None, ..Environment::default() };
    Document::load_with(&Url::parse("memory://site/").unwrap(), Arc::new(load), &environment).unwrap()
}

/// The start of a page without margins, whose characters are 12 px wide on lines 30 px high.
pub const PLAIN: &str =
    "<!doctype html><style>body, p { margin: 0 } body { font: 20px/30px 'Liberation Mono' }</style>";

pub fn page(body: &str) -> Document {
    site(&format!("{PLAIN}{body}"), Vec::new())
}

/// Every width and height, at one font size and without scrollbars.
pub fn simple() -> Options {
    Options { font_size: 16..=16, scrollbars: vec![0], jobs: Some(1), doubt_unmatched: false, ..Options::default() }
}

pub fn run(document: &Document, rules: &[Rule], options: Options) -> Report {
    Checker::new(Program::compile(rules).unwrap_or_else(|error| panic!("{error}")), options).unwrap().check(document)
}

/// The built-in rule of this name, or else the rule with this body.
pub fn rule(text: &str) -> Rule {
    let own =
        || Rule::parse("test.vl", &format!("rule test: {text}")).unwrap_or_else(|error| panic!("{error}")).remove(0);
    Rule::built_in().into_iter().find(|rule| rule.name() == text).unwrap_or_else(own)
}

pub fn result_with(body: &str, text: &str, options: Options) -> RuleResult {
    run(&page(body), &[rule(text)], options).results.remove(0)
}

pub fn result(body: &str, text: &str) -> RuleResult {
    result_with(body, text, simple())
}

#[track_caller]
pub fn assert_verdict(body: &str, text: &str, verdict: Verdict) {
    let result = result(body, text);
    assert_eq!(
        (result.verdict, result.reason.is_some()),
        (verdict, verdict == Verdict::Unknown),
        "{body}\n{text}\n{result:#?}"
    );
}

/// Each finding as its selectors and its ranges.
pub fn described(result: &RuleResult) -> Vec<String> {
    let findings = result.violations.iter().map(|violation| {
        let selectors = violation.boxes.iter().map(|culprit| culprit.element.selector.clone());
        selectors.chain(violation.ranges.iter().map(|range| range.width.to_string())).collect::<Vec<_>>().join(" ")
    });
    findings.collect()
}
