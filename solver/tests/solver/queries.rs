//! Verdicts, models, cores and projections of random formulas, under every technique.

use boxproof_solver::{Cond, Interval, Intervals, Options, Rational, Solver};
use proptest::prelude::*;

use crate::brute_force::is_satisfiable;
use crate::formulas::{Expr, Graph, Test, conjuncts, expr, number, ranges, test};

/// Between them, these reach each way of answering a query.
pub fn configurations() -> [Options; 5] {
    let default = Options::default();
    let plain = Options { tables: false, ..default };
    [
        default,
        Options { monotone: false, ..default },
        Options { monotone: false, test_points: false, ..default },
        plain,
        Options {
            theory_phase: false,
            restart_unit: 1,
            reduce_interval: 2,
            bland_after: 0,
            propagation_width: 0,
            minimize: false,
            ..plain
        },
    ]
}

/// Comparisons between sums that have a many-piece part in each of two variables.
fn jagged() -> impl Strategy<Value = Vec<Test>> {
    let step = |var| {
        (-8..10i64, number(), number()).prop_map(move |(halves, factor, jump)| {
            let passed = Test::Less([Expr::Constant(Rational::new(halves, 2)), Expr::Var(var)].into());
            (factor, Expr::Ite((passed, Expr::Constant(jump), Expr::Var(var)).into()))
        })
    };
    let [x, y] = [(0, 12), (1, 4)].map(|(var, most)| prop::collection::vec(step(var), 1..most).prop_map(Expr::Sum));
    let mixed = [x.clone(), y.clone()].prop_map(|pair| Expr::Max(pair.into()));
    prop::collection::vec(test(prop_oneof![x, y, mixed, expr(2, 1)].boxed()), 2..7)
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn verdicts_and_cores_agree_with_brute_force(tests in conjuncts(1, 2..8), ranges in ranges()) {
        let expected = is_satisfiable(&tests, &ranges);
        for options in configurations() {
            let graph = Graph::new(&ranges, options.tables);
            let conds: Vec<_> = tests.iter().map(|test| graph.cond(test)).collect();
            let mut solver = Solver::with_options(&graph.terms, options);
            prop_assert_eq!(solver.check_assuming(&conds), Ok(expected), "{:?}", options);
            if let Some(core) = solver.unsat_core()? {
                let blamed = tests.iter().zip(&conds).filter(|(_, cond)| core.contains(cond));
                prop_assert!(!is_satisfiable(&blamed.map(|(test, _)| test.clone()).collect::<Vec<_>>(), &ranges));
            } else {
                let values = graph.values(&solver.model().unwrap());
                prop_assert!(tests.iter().all(|test| test.at(&values)), "{:?}", options);
                prop_assert!(ranges.iter().zip(&values).all(|(range, value)| range.contains(value)));
            }
        }
    }

    #[test]
    fn scopes_agree_with_brute_force(tests in conjuncts(1, 4..9), moves in prop::array::uniform9(0..4u8), ranges in ranges(), options in prop::sample::select(configurations().to_vec())) {
        let graph = Graph::new(&ranges, options.tables);
        let mut solver = Solver::with_options(&graph.terms, options);
        let mut scopes = vec![vec![]];
        for (test, action) in tests.iter().zip(moves) {
            if action == 0 {
                solver.push();
                scopes.push(vec![]);
            } else if action == 1 {
                prop_assert_eq!(solver.pop(), scopes.len() > 1);
                scopes.truncate((scopes.len() - 1).max(1));
            }
            solver.assert(graph.cond(test));
            scopes.last_mut().unwrap().push(test.clone());
            prop_assert_eq!(solver.check(), Ok(is_satisfiable(&scopes.concat(), &ranges)));
        }
    }

    #[test]
    fn projections_agree_with_brute_force_at_every_end(tests in conjuncts(1, 1..5), ranges in ranges(), var in 0..2usize) {
        let graph = Graph::new(&ranges, true);
        let set = Solver::new(&graph.terms).project(graph.cond(&Test::All(tests.clone())), graph.vars[var])?;
        let ends = set.cuts().iter().filter_map(|cut| cut.value().cloned()).chain((-4..6).map(Rational::from));
        for value in ends.flat_map(|end| [-1, 0, 1].map(|step| &end + Rational::new(step, 1000))) {
            let mut pinned = ranges.clone();
            pinned[var] = Interval::closed(value.clone(), value.clone());
            prop_assert_eq!(set.contains(&value), ranges[var].contains(&value) && is_satisfiable(&tests, &pinned));
        }
    }

    #[test]
    fn techniques_agree_on_larger_formulas(tests in prop_oneof![conjuncts(2, 1..6), jagged()], ranges in ranges(), var in 0..2usize) {
        let mut projections: Vec<Intervals> = Vec::new();
        for options in configurations() {
            let graph = Graph::new(&ranges, options.tables);
            let cond = Cond::all(tests.iter().map(|test| graph.cond(test)));
            let mut solver = Solver::with_options(&graph.terms, options);
            projections.push(solver.project(cond, graph.vars[var])?);
            prop_assert_eq!(projections.last(), projections.first(), "{:?}", options);
            prop_assert_eq!(solver.check_assuming(&[cond]), Ok(!projections[0].is_empty()));
            prop_assert!(solver.model().iter().all(|model| tests.iter().all(|test| test.at(&graph.values(model)))));
        }
    }
}
