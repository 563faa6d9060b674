//! Hard, deep and interrupted searches, and the statistics that describe them.

use std::sync::Arc;
use std::time::Instant;

use boxproof_solver::{Cond, Interrupted, Interval, Limits, OptionError, Options, Real, Solver, Terms};

/// Each pigeon is in a hole, and no two share one.
fn pigeonhole(terms: &Terms, pigeons: usize, holes: usize) -> Cond<'_> {
    let sits: Vec<Vec<_>> = (0..pigeons).map(|_| (0..holes).map(|_| terms.declare_boolean("sits")).collect()).collect();
    let housed = sits.iter().map(|row| Cond::any(row.iter().copied()));
    let pairs = (0..pigeons).flat_map(|a| (0..a).flat_map(move |b| (0..holes).map(move |hole| (a, b, hole))));
    Cond::all(housed.chain(pairs.map(|(a, b, hole)| !(sits[a][hole] & sits[b][hole]))))
}

/// Jobs of length one run one at a time and start by `latest`.
fn schedule(terms: &Terms, jobs: usize, latest: i64) -> Cond<'_> {
    let starts: Vec<_> =
        (0..jobs).map(|_| terms.var(terms.declare("start", Interval::closed(0.into(), latest.into())))).collect();
    let before = |a: usize, b: usize| (starts[a] + Real::whole(1)).le(starts[b]);
    Cond::all((0..jobs).flat_map(|a| (0..a).map(move |b| before(a, b) | before(b, a))))
}

#[test]
fn counting_arguments_hold_under_every_technique() {
    for options in crate::queries::configurations() {
        let terms = Terms::new();
        let mut solver = Solver::with_options(&terms, options);
        let (fits, overfull) =
            ([pigeonhole(&terms, 7, 7), schedule(&terms, 6, 5)], [pigeonhole(&terms, 7, 6), schedule(&terms, 6, 4)]);
        assert_eq!(solver.check_assuming(&fits), Ok(true));
        assert!(Cond::all(fits).at(&solver.model().unwrap()));
        for impossible in overfull {
            assert_eq!(solver.check_assuming(&[fits[0], impossible]), Ok(false));
            assert_eq!(solver.unsat_core(), Ok(Some(vec![impossible])));
        }
    }
}

#[test]
fn limits_interrupt_and_the_search_resumes() {
    let terms = Terms::new();
    let mut solver = Solver::new(&terms);
    solver.assert(pigeonhole(&terms, 6, 5));
    for (limits, expected) in [
        (Limits { conflicts: Some(3), ..Limits::default() }, Err(Interrupted::Conflicts)),
        (Limits { deadline: Some(Instant::now()), ..Limits::default() }, Err(Interrupted::Deadline)),
        (Limits { cancel: Some(Arc::new(true.into())), ..Limits::default() }, Err(Interrupted::Cancelled)),
        (Limits::default(), Ok(false)),
    ] {
        solver.set_limits(limits);
        assert_eq!(solver.check(), expected);
        assert_eq!(solver.model(), None);
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    let terms = Terms::new();
    let flags = (0..50_000).map(|_| terms.declare_boolean("flag"));
    let nested = flags.fold(Cond::TRUE, |inner, flag| !(inner & flag));
    let mut solver = Solver::new(&terms);
    assert_eq!(solver.check_assuming(&[nested]), Ok(true));
    assert!(nested.at(&solver.model().unwrap()));
}

#[test]
fn statistics_say_what_closed_each_query() {
    let terms = Terms::new();
    let [w, h] = ["w", "h"].map(|name| terms.var(terms.declare(name, Interval::closed(320.into(), 1920.into()))));
    let page = h.max(Real::whole(2000) - w);
    let mut solver = Solver::new(&terms);
    for query in [w.gt(Real::ZERO), w.lt(Real::whole(500)), w.gt(h), page.gt(h), schedule(&terms, 3, 2)] {
        assert_eq!(solver.check_assuming(&[query]), Ok(true));
    }
    let stats = solver.stats();
    assert_eq!((stats.closed_by_folding, stats.closed_by_tables, stats.closed_by_search), (1, 3, 1));
}

#[test]
fn options_are_set_by_name() {
    let mut options = Options { tables: false, restart_unit: 7, ..Options::default() };
    Options::TABLE.iter().for_each(|(name, default, _)| options.set(name, default).unwrap());
    assert_eq!(options, Options::default());
    assert_eq!(options.set("tables", "2"), Err(OptionError::Invalid("tables", "2".into())));
    assert_eq!(options.set("chairs", "true"), Err(OptionError::Unknown("chairs".into())));
}
