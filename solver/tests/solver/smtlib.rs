//! Recorded queries, as another solver reads them.

use std::io::Write;
use std::process::{Command, Stdio};

use boxproof_solver::{Cond, Interval, Real, Solver, Terms, to_smtlib};
use proptest::prelude::*;

use crate::formulas::{Graph, conjuncts, ranges};

#[test]
fn a_script_has_ranges_status_and_safe_names() {
    let terms = Terms::new();
    let width = terms.var(terms.declare("w)", Interval::at_least((-2).into())));
    let script = to_smtlib(&terms, width.lt(Real::sixty_fourths(32)), Some(true));
    for line in [
        "(set-info :status sat)",
        "(assert (and (>= v1_w_ (- 2.0)) true))",
        "(define-fun n2 () Bool (< (+ v1_w_ (- (/ 1.0 2.0))) 0.0))",
        "(assert n2)",
    ] {
        assert!(script.lines().any(|written| written == line), "no {line} in {script}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    #[ignore = "needs z3"]
    fn z3_agrees_with_recorded_queries(tests in conjuncts(2, 1..9), ranges in ranges()) {
        let graph = Graph::new(&ranges, true);
        let cond = Cond::all(tests.iter().map(|test| graph.cond(test)));
        let mut solver = Solver::new(&graph.terms);
        solver.record_queries();
        let satisfiable = solver.check_assuming(&[cond])?;
        solver.project(cond, graph.vars[0])?;
        let scripts = solver.take_recorded();
        prop_assert_eq!(scripts.len(), if cond.as_constant().is_some() { 0 } else { 2 + usize::from(satisfiable) });
        for script in scripts {
            let mut z3 = Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
            z3.stdin.take().unwrap().write_all(script.as_bytes())?;
            let answer = String::from_utf8(z3.wait_with_output()?.stdout)?;
            prop_assert!(script.contains(&format!(":status {})", answer.trim())), "{} for {}", answer, script);
        }
    }
}

#[test]
fn only_a_true_status_is_certified() {
    let terms = Terms::new();
    let [x, y] = ["x", "y"].map(|name| terms.var(terms.declare(name, Interval::closed(0.into(), 9.into()))));
    for (condition, satisfiable) in [(x.max(y).lt(x + y), true), (x.max(y).lt(x.min(y)), false)] {
        for claimed in [false, true] {
            let outcome = boxproof_solver::certify(&to_smtlib(&terms, condition, Some(claimed)), &Default::default());
            assert_eq!(outcome.is_ok(), claimed == satisfiable);
        }
    }
}
