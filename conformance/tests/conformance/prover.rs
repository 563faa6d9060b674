//! The prover against the sweep, on generated pages of every feature.

use std::collections::BTreeSet;

use boxproof_conformance::generate::{Feature, Page};
use boxproof_layout::style::Environment;
use boxproof_logic::solver::Rational;
use boxproof_logic::{Checker, Method, Options, Program, Rule, RuleResult};

/// Conditions that turn on small changes of any box's place or size.
const RULES: &str = "
rule across: forall b: b is block => b.right <= 300 or b.left >= 301.5
rule down: forall b: b.bottom <= 90 or b.top >= 91.5
rule wide: forall b: b is block => b.width < 140 or b.width > 150";

/// The one thing that the generator makes and the model does not cover.
const UNMODELLED: &str = "`auto` grid columns that items span and none parts are not modelled";

fn failing(result: &RuleResult) -> BTreeSet<i64> {
    let fails = |&width: &i64| {
        result
            .violations
            .iter()
            .flat_map(|it| it.ranges.iter())
            .any(|range| range.width.contains(&Rational::from(width)))
    };
    (320..=440).filter(fails).collect()
}

#[test]
fn the_prover_finds_the_widths_that_the_sweep_does() {
    let mut rules = Rule::parse("probes.vl", RULES).unwrap();
    rules.extend(
        Rule::built_in().into_iter().filter(|rule| ["no-horizontal-scroll", "overlapping-text"].contains(&rule.name())),
    );
    let checker = |method| {
        let options = Options {
            width: 320.0..=440.0,
            height: 600.0..=600.0,
            font_size: 16..=16,
            scrollbars: vec![0],
            method,
            ..Options::default()
        };
        Checker::new(Program::compile(&rules).unwrap(), options).unwrap()
    };
    let (prover, sweeper) = (checker(Method::Prove), checker(Method::Sweep));
    let features = [&Feature::CSS2[..], &[Feature::Flex, Feature::Grid]].concat();
    let (mut turning, mut unmodelled) = (0, Vec::new());
    for seed in 0..160 {
        let document = Page::random(seed, &features).document(&Environment::default());
        let results = prover.check(&document).results;
        if results.iter().any(|result| result.reason.as_deref() == Some(UNMODELLED)) {
            unmodelled.push(seed);
            continue;
        }
        for (proved, swept) in results.iter().zip(sweeper.check(&document).results) {
            assert_eq!(proved.reason, None, "seed {seed}, {}", proved.rule);
            assert_eq!(failing(proved), failing(&swept), "seed {seed}, {}", proved.rule);
            turning += usize::from((1..121).contains(&failing(proved).len()));
        }
    }
    assert!(unmodelled.len() <= 10, "fewer than 150 pages were compared, without {unmodelled:?}");
    assert!(turning > 50, "only {turning} results change within the range");
}
