//! Folding, tables, exploration and enclosures against plain evaluation of trees.

use boxproof_solver::{Interval, Point, Rational, Real, Terms};
use proptest::prelude::*;

use crate::formulas::{Expr, Graph, expr, number, ranges, test, values};

/// Sums long enough to be grouped.
fn long_sum(vars: usize) -> impl Strategy<Value = Expr> {
    let kink = (0..vars, number(), expr(vars, 0))
        .prop_map(|(var, factor, other)| Expr::Max([Expr::Sum(vec![(factor, Expr::Var(var))]), other].into()));
    prop::collection::vec((number(), kink), 10..90).prop_map(Expr::Sum)
}

/// A graph whose last variable is an unknown.
fn with_unknown(ranges: &[Interval; 3]) -> Graph {
    let terms = Terms::new();
    let [x, y, error] = ranges.clone();
    let vars = [terms.declare("x", x), terms.declare("y", y), terms.declare_unknown("error", error)];
    Graph { terms, vars }
}

/// Exploration follows only the nominal value of an unknown, so it is left out where unknowns vary.
fn explores(tree: &impl std::fmt::Debug) -> bool {
    format!("{tree:?}").contains("Median")
}

#[test]
fn the_difference_of_two_stages_of_a_running_sum_is_made_of_what_lies_between_them() {
    let terms = Terms::new();
    let x = terms.var(terms.declare("x", Interval::closed(0.into(), 1000.into())));
    let steps: Vec<_> = (1..600).map(|at| x.max(Real::whole(at))).collect();
    let stage = |count: usize| steps[..count].iter().copied().sum::<Real>();
    for count in [7, 63, 511, 575] {
        assert_eq!(stage(count + 2) - stage(count - 1), steps[count - 1..count + 2].iter().copied().sum());
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn terms_keep_their_values_and_bounds(
        tree in prop_oneof![expr(1, 3), expr(2, 2), expr(3, 2), long_sum(1), long_sum(2)],
        ranges in ranges(), tables: bool, points in prop::collection::vec(values(), 8),
    ) {
        let graph = Graph::new(&ranges, tables);
        let real = graph.real(&tree);
        let (low, high) = real.tight_bounds();
        for values in points {
            let value = tree.at(&values);
            prop_assert_eq!(&real.at(&graph.point(&values)), &value);
            prop_assert!(low - 1e-9 <= value.to_f64() && value.to_f64() <= high + 1e-9);
        }
    }

        #[test]
    fn stages_of_running_sums_keep_their_values_when_they_cancel(
        steps in prop::collection::vec(prop::collection::vec(-9..10i32, 100), 1..4),
        stages in [0..100usize, 0..100, 0..100], tables: bool,
    ) {
        let terms = Terms::new();
        terms.set_fold_with_tables(tables);
        let var = terms.declare("x", Interval::closed((-9).into(), 9.into()));
        let x = terms.var(var);
        // One running sum for each outcome. A step is a kink in `x`, and some are taken off.
        let kink = |index: usize, at: i32| (at, if at % 5 == 0 { -1 } else { 1 }, index as i32 % 40);
        let outcomes = terms.explore(|path| (1..steps.len()).filter(|&at| path.le(Real::whole(3 * at as i32), x)).count());
        let stage = |count: usize| outcomes.merge(|&case| {
            let kinks = steps[case][..count].iter().enumerate().map(|(index, &at)| kink(index, at));
            kinks.map(|(at, sign, rise)| (x * Rational::from(i64::from(rise))).max(Real::whole(at)) * Rational::from(sign)).sum()
        });
        let [a, b, c] = stages.map(stage);
        for value in -9..=9 {
            let mut point = Point::default();
            point.set(var, value.into());
            let [p, q, r] = [a, b, c].map(|it| it.at(&point));
            prop_assert_eq!((a - b).at(&point), &p - &q);
            prop_assert_eq!(a.lt(b).at(&point), p < q);
            prop_assert_eq!((a.max(b).min(c) - a).at(&point), p.clone().max(q).min(r) - p);
        }
    }

    #[test]
    fn intervals_hold_where_the_condition_does(tree in test(prop_oneof![expr(1, 2), long_sum(1)].boxed()), ranges in ranges()) {
        let graph = Graph::new(&ranges, true);
        let set = boxproof_solver::Solver::new(&graph.terms).project(graph.cond(&tree), graph.vars[0])?;
        let ends = set.cuts().iter().filter_map(|cut| cut.value().cloned());
        for x in ends.chain((-8..=10).map(|halves| Rational::new(halves, 2))) {
            let holds = ranges[0].contains(&x) && tree.at(&[x.clone(), Rational::ZERO, Rational::ZERO]);
            prop_assert_eq!(set.contains(&x), holds);
        }
    }

    #[test]
    fn a_comparison_in_focus_is_right_there(trees in [expr(1, 2), expr(1, 2)], focus in test(expr(1, 1)), ranges in ranges()) {
        let graph = Graph::new(&ranges, true);
        let (on, [a, b]) = (boxproof_solver::Focus::on(graph.cond(&focus)), trees.each_ref().map(|tree| graph.real(tree)));
        for values in (-16..=20).map(|quarters| [Rational::new(quarters, 4), Rational::ZERO, Rational::ZERO]) {
            if ranges[0].contains(&values[0]) && focus.at(&values) {
                let (point, [x, y]) = (graph.point(&values), trees.each_ref().map(|tree| tree.at(&values)));
                prop_assert_eq!((on.lt(a, b).at(&point), on.max(a, b).at(&point)), (x < y, x.max(y)));
            }
        }
    }

    #[test]
    fn exactly_one_outcome_applies_and_it_is_right(trees in [expr(2, 1), expr(2, 1)], tables: bool, points in prop::collection::vec(values(), 8)) {
        let graph = Graph::new(&std::array::from_fn(|_| Interval::closed((-4).into(), 5.into())), tables);
        let [a, b] = trees.each_ref().map(|tree| graph.real(tree));
        let outcomes = graph.terms.explore(|path| (path.floor(a.half()), path.lt(a, b)));
        let merged = outcomes.merge(|(floor, _)| graph.terms.constant(floor.clone()));
        for values in points {
            let (point, [a, b]) = (graph.point(&values), trees.each_ref().map(|tree| tree.at(&values)));
            let applying = outcomes.cases().iter().filter(|(guard, _)| guard.at(&point));
            let expected = ((&a * Rational::new(1, 2)).floor(), a < b);
            prop_assert_eq!(applying.map(|(_, result)| result).collect::<Vec<_>>(), [&expected]);
            let index = outcomes.cases().iter().position(|(guard, _)| guard.at(&point)).unwrap();
            let in_case = merged.in_case(index, outcomes.cases()[index].0);
            prop_assert_eq!(in_case.as_constant(), Some(expected.0));
        }
    }

    #[test]
    fn enclosures_hold_whatever_the_unknown_is(
        tree in expr(3, 2).prop_filter("explores", |tree| !explores(tree)),
        condition in test(expr(3, 1)).prop_filter("explores", |tree| !explores(tree)),
        ranges in ranges(), points in prop::collection::vec(values(), 8),
    ) {
        let graph = with_unknown(&ranges);
        let (real, cond) = (graph.real(&tree), graph.cond(&condition));
        let below = real.lt(Real::whole(1));
        prop_assert!([cond.surely(), cond.possibly()].iter().all(|cond| cond.unknown().is_none()));
        for mut values in points {
            let (point, value, holds) = (graph.point(&values), tree.at(&values), condition.at(&values));
            let is_below = value < Rational::ONE;
            prop_assert!(below.surely().at(&point) <= is_below && is_below <= below.possibly().at(&point));
            prop_assert!(cond.surely().at(&point) <= holds && holds <= cond.possibly().at(&point));
            values[2] = Rational::ZERO;
            prop_assert_eq!(real.nominal().at(&point), tree.at(&values));
        }
    }
}
