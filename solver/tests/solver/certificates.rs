//! Certificates are accepted whole, and rejected when damaged or shown with another problem.

use boxproof_solver::certificate::{Certificate, Flaw, Split, Step};
use boxproof_solver::{Limits, Rational, Session};

/// Unsatisfiable for a limit of 2, and satisfiable for 1.9. Without bounds on `x` and `y` it needs clauses.
fn problem(bounded: bool, limit: &str) -> Session {
    let bounds = if bounded { "(assert (and (<= 0 x 9) (< 0 y 9)))" } else { "" };
    let script = format!(
        "(declare-const x Real) (declare-const y Real) {bounds}
         (define-fun size ((a Real)) Real (ite (< a 0) (- a) a))
         (assert (<= (+ (size (- x 3)) (size (- y 3))) 1))
         (assert (or (> (* 2 (- x y)) {limit}) (> (size (- (+ x y) 6)) 1.5)))"
    );
    let mut session = Session::default();
    session.run(script.as_bytes(), std::io::sink()).unwrap();
    session
}

fn derive(session: &Session) -> Option<Certificate> {
    let (circuit, assertions) = session.problem();
    Certificate::derive(circuit, &assertions, &Limits::default()).unwrap()
}

fn check(certificate: &Certificate, session: &Session) -> Result<(), Flaw> {
    let (circuit, assertions) = session.problem();
    certificate.check(circuit, &assertions)
}

#[test]
fn a_certificate_proves_its_own_problem_only() {
    for bounded in [false, true] {
        let (tight, loose) = (problem(bounded, "2"), problem(bounded, "1.9"));
        let certificate = derive(&tight).unwrap();
        assert_eq!(check(&certificate, &tight), Ok(()));
        assert_eq!(derive(&loose), None);
        assert!(check(&certificate, &loose).is_err());
        assert!(check(&certificate, &Session::default()).is_err());
        assert_eq!(check(&Certificate::default(), &tight), Err(Flaw::Incomplete));
    }
}

/// Asserts that each variant of each step is rejected at that step, and returns how many there were.
fn rejects(session: &Session, variants: impl Fn(&Step) -> Vec<Step>) -> usize {
    let certificate = derive(session).unwrap();
    let damages = certificate
        .steps
        .iter()
        .enumerate()
        .flat_map(|(index, step)| variants(step).into_iter().map(move |step| (index, step)));
    let mut count = 0;
    for (index, step) in damages {
        let mut damaged = certificate.clone();
        damaged.steps[index] = step;
        assert_eq!(check(&damaged, session), Err(Flaw::Step(index)), "{:?}", damaged.steps[index]);
        count += 1;
    }
    count
}

#[test]
fn damaged_weights_and_literals_are_rejected() {
    let count = rejects(&problem(false, "2"), |step| {
        let Step::Farkas(weighted) = step else { return Vec::new() };
        let mut variants = vec![weighted.clone(); 4];
        variants[0][0].1 += Rational::ONE;
        variants[1][0].0 = !weighted[0].0;
        variants[2].pop();
        variants[3].iter_mut().for_each(|(literal, weight)| (*literal, *weight) = (!*literal, -&*weight));
        variants.into_iter().map(Step::Farkas).collect()
    });
    assert!(count > 20);
}

#[test]
fn clauses_without_their_lemmas_are_rejected() {
    let session = problem(false, "2");
    let mut certificate = derive(&session).unwrap();
    certificate.steps.retain(|step| matches!(step, Step::Clause(_)));
    assert!(matches!(check(&certificate, &session), Err(Flaw::Step(_))));
    assert_eq!(check(&Certificate { steps: vec![Step::Clause(Vec::new())] }, &session), Err(Flaw::Step(0)));
}

#[test]
fn damaged_covers_are_rejected() {
    let count = rejects(&problem(true, "2"), |step| {
        let Step::Cover(cover) = step else { return Vec::new() };
        let mut variants = vec![cover.clone(); 6];
        variants[0].tree.pop();
        variants[1].tree = vec![Split::NoCase];
        variants[2].tree = vec![Split::Violates(!boxproof_solver::circuit::Wire::TRUE)];
        variants[3].parameters.pop();
        variants[4].cases[0] = !cover.cases[0];
        for split in &mut variants[5].tree {
            if let Split::On(_, halves) = split {
                halves.iter_mut().for_each(Vec::clear);
            }
        }
        variants.into_iter().map(Step::Cover).collect()
    });
    assert!(count >= 6);
}
