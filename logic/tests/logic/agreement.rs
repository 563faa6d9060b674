//! The prover against slower ways to the same answer.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use boxproof_logic::solver::{Intervals, Rational};
use boxproof_logic::{Method, Options, Rule, RuleResult, Verdict};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::generated::{assertion, page, style_rule, with_breakpoints, with_passages, wrapping};
use crate::harness::{rule, run, simple, site};

const UNMODELLED: &str = "writing-mode: vertical-rl";

/// The same cases on every run. `PROPTEST_CASES` asks for more.
fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|text| text.parse().ok()).unwrap_or(cases);
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 300, ..Config::default() }
}

fn rules(assertions: &[String]) -> Vec<Rule> {
    let built_in = Rule::built_in().into_iter().map(|mut rule| {
        if rule.missing_parameters().next().is_some() {
            rule.set("selector", ".a").unwrap();
        }
        rule
    });
    assertions.iter().map(|text| rule(text)).chain(built_in).collect()
}

/// Without the one that has a second variable, which takes seconds on larger pages.
fn unspaced_rules(assertions: &[String]) -> Vec<Rule> {
    rules(assertions).into_iter().filter(|rule| rule.name() != "text-spacing").collect()
}

fn narrow() -> Options {
    Options { width: 328.0..=343.0, height: 100.0..=100.0, font_size: 16..=17, scrollbars: vec![0, 15], ..simple() }
}

/// Every window in turn, with every tuple of boxes.
fn exhaustive() -> Options {
    Options { method: Method::Sweep, pruning: false, ..narrow() }
}

fn failing_widths(result: &RuleResult, font_size: u32) -> Intervals {
    let ranges = result.violations.iter().flat_map(|violation| violation.ranges.iter());
    ranges.filter(|range| range.font_size == font_size).map(|range| range.width.clone()).collect()
}

fn failing_windows(result: &RuleResult) -> BTreeSet<(u32, i64)> {
    let windows = narrow().font_size.flat_map(|font_size| (328..=343).map(move |width| (font_size, width)));
    windows.filter(|&(font_size, width)| failing_widths(result, font_size).contains(&Rational::from(width))).collect()
}

fn agrees_with_sweep(html: &str, assertions: &[String], rules: &[Rule], sweep: Options) -> Result<(), TestCaseError> {
    let document = site(html, Vec::new());
    let swept = run(&document, rules, sweep).results;
    for (index, (proved, swept)) in run(&document, rules, narrow()).results.iter().zip(&swept).enumerate() {
        let name = assertions.get(index).unwrap_or(&proved.rule);
        prop_assert!(
            proved.reason.as_ref().is_none_or(|it| it.contains("not modelled")),
            "{name}: {:?}",
            proved.reason
        );
        if proved.reason.is_none() && swept.reason.is_none() {
            prop_assert_eq!(failing_windows(proved), failing_windows(swept), "{}", name);
        }
    }
    Ok(())
}

/// For larger pages, on which every tuple of boxes would take seconds.
fn agrees_with_pruned_sweep(html: &str, assertions: &[String]) -> Result<(), TestCaseError> {
    agrees_with_sweep(html, assertions, &unspaced_rules(assertions), Options { pruning: true, ..exhaustive() })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_prover_finds_the_windows_that_the_sweep_does(html in page(&[]), assertions in prop::collection::vec(assertion(), 4)) {
        agrees_with_sweep(&html, &assertions, &rules(&assertions), exhaustive())?;
    }

        #[test]
    fn lengths_that_step_are_as_in_each_cell(html in with_breakpoints(), assertions in prop::collection::vec(assertion(), 2)) {
        agrees_with_pruned_sweep(&html, &assertions)?;
    }

    #[test]
    fn passages_are_not_seen(html in with_passages(), assertions in prop::collection::vec(assertion(), 4)) {
        agrees_with_pruned_sweep(&html, &assertions)?;
    }

    #[test]
    fn pruning_changes_nothing_in_a_list_that_wraps(html in wrapping()) {
        let rules = ["overlapping-text", "contrast", "no-horizontal-scroll", "obscured-control", "element-collision", "element-protrusion", "stray-wrap"].map(rule);
        let [with, without] = [true, false].map(|pruning| run(&site(&html, Vec::new()), &rules, Options { pruning, width: 300.0..=440.0, ..simple() }));
        for (with, without) in with.results.iter().zip(&without.results) {
            prop_assert_eq!((&with.reason, failing_widths(with, 16)), (&without.reason, failing_widths(without, 16)), "{}", with.rule);
        }
    }

    #[test]
    fn what_is_proved_despite_doubt_holds_for_any_size_of_the_box(html in page(&[UNMODELLED; 5]), assertions in prop::collection::vec(assertion(), 4)) {
        let rules = rules(&assertions);
        let check = |html: &str, options| run(&site(html, Vec::new()), &rules, Options { width: 335.0..=336.0, font_size: 16..=16, ..options }).results;
        let doubtful = check(&html, narrow());
        for size in ["", "width: 700px; height: 300px", "width: 1px; height: 1px"] {
            for (index, (doubtful, swept)) in doubtful.iter().zip(check(&html.replace(UNMODELLED, size), exhaustive())).enumerate() {
                let is_refuted = doubtful.verdict == Verdict::Proved && swept.verdict == Verdict::Violated;
                prop_assert!(!is_refuted, "{} with `{size}`", assertions.get(index).unwrap_or(&swept.rule));
            }
        }
    }

        #[test]
    fn what_is_proved_without_a_rule_holds_with_it(html in page(&[]), extra in style_rule(), assertions in prop::collection::vec(assertion(), 4)) {
        let rules = unspaced_rules(&assertions);
        let check = |extra: &str| {
            let page = site(&html.replacen("</style>", &format!("{extra}</style>"), 1), Vec::new());
            run(&page, &rules, Options { font_size: 16..=16, ..narrow() }).results
        };
        for (index, (doubtful, real)) in check(&format!("@scope (body) {{ {extra} }}")).iter().zip(check(&extra)).enumerate() {
            let is_refuted = doubtful.verdict == Verdict::Proved && real.verdict == Verdict::Violated;
            prop_assert!(!is_refuted, "{}", assertions.get(index).unwrap_or(&real.rule));
        }
    }

    #[test]
    fn tables_change_no_verdict_and_no_range(html in page(&[]), assertions in prop::collection::vec(assertion(), 2)) {
        let (document, rules) = (site(&html, Vec::new()), rules(&assertions));
        let [with, without] = [true, false].map(|tables| run(&document, &rules, Options { tables, height: 90.0..=200.0, font_size: 16..=16, ..narrow() }));
        prop_assert_eq!(without.stats.closed_by_tables, 0);
        for (with, without) in with.results.iter().zip(&without.results).filter(|(with, without)| with.reason.is_none() && without.reason.is_none()) {
            prop_assert_eq!((with.verdict, failing_widths(with, 16)), (without.verdict, failing_widths(without, 16)), "{}", with.rule);
        }
    }

    #[test]
    #[ignore = "needs z3"]
    fn z3_agrees_with_every_query(html in page(&[]), assertions in prop::collection::vec(assertion(), 2)) {
        let options = Options { record_queries: true, height: 90.0..=200.0, font_size: 16..=16, ..narrow() };
        let queries = run(&site(&html, Vec::new()), &rules(&assertions), options).queries;
        let status = |query: &String| if query.contains("(set-info :status sat)") { "sat" } else { "unsat" };
        let mut z3 = Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("z3 is installed");
        let script = queries.iter().flat_map(|query| query.lines().filter(|line| !line.contains(":status") && *line != "(exit)").chain(["(reset)"]));
        z3.stdin.take().unwrap().write_all(script.collect::<Vec<_>>().join("\n").as_bytes()).unwrap();
        let answers = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
        prop_assert_eq!(answers.lines().collect::<Vec<_>>(), queries.iter().map(status).collect::<Vec<_>>());
    }
}
