//! SMT-LIB scripts, each with its responses.

use boxproof_solver::{Limits, Session, Settings};

pub fn run_with(settings: Settings, script: &str) -> String {
    let mut output = Vec::new();
    Session::new(settings).run(script.as_bytes(), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

/// The responses on one line, with every `unsat` certified.
fn run(script: &str) -> String {
    let declared = format!("(declare-const x Real)(declare-fun y () Real)(declare-const p Bool)\n{script}");
    let output = run_with(Settings { certify: true, ..Settings::default() }, &declared);
    output.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn terms_mean_what_the_standard_says() {
    let terms = [
        ("(let ((x y) (y x)) (- x y))", "1.0"),
        ("(+ (let ((x 5)) (let ((x (+ x 1))) x)) x)", "8.0"),
        ("(- 1 x y)", "(- 4.0)"),
        ("(/ y 2 0.5 4)", "(/ 3.0 4.0)"),
        ("(* 2 x (- 1.25))", "(- 5.0)"),
        ("(=> false true false)", "true"),
        ("(xor true true true)", "true"),
        ("(distinct x y 2)", "false"),
        ("(< 1 x y 3)", "false"),
        ("(= p p (not (not p)))", "true"),
        ("(ite (> x y) false true)", "true"),
        ("(clamp (clamp 7 y) |x|)", "2.0"),
        ("(+ 99999999999999999999 x)", "100000000000000000001.0"),
    ];
    for (term, value) in terms {
        let script = format!(
            "(define-sort R () Real) (define-fun clamp ((x R) (top R)) R (ite (< x top) x top))
             (assert (= x 2)) (assert (= y (+ x 1))) (check-sat) (get-value ({term}))"
        );
        assert_eq!(run(&script), format!("sat (({term} {value}))"));
    }
}

#[test]
fn popping_drops_bounds_definitions_and_names() {
    let script = "(push 2) (declare-const z Real) (assert (= x 1 z)) (assert (> x 1)) (check-sat) (pop 1)
        (declare-const z Bool) (assert (> x 1)) (check-sat) (pop 1) (assert (< x 0)) (check-sat) (pop 1)";
    assert!(run(script).starts_with("unsat sat sat (error \"line 3"));
    assert_eq!(run("(assert false) (check-sat) (reset-assertions) (declare-const x Bool) (check-sat)"), "unsat sat");
}

#[test]
fn circular_definitions_are_not_substituted() {
    assert_eq!(run("(assert (= x (+ y 1))) (assert (= y (+ x 1))) (check-sat)"), "unsat");
    assert_eq!(run("(assert (= p (not p))) (check-sat)"), "unsat");
    assert_eq!(run("(assert (= x (ite (< x 0) 1 (- 1)))) (check-sat)"), "unsat");
}

#[test]
fn cores_name_only_what_is_to_blame() {
    let named = "(assert (! (> x 1) :named a)) (assert (! (> y 1) :named b)) (assert (! (=> p (< x 0)) :named |c d|))";
    let script = format!("{named} (check-sat-assuming (p)) (get-unsat-core) (get-unsat-assumptions) (check-sat)");
    assert_eq!(run(&script), "unsat (a |c d|) (p) sat");
}

#[test]
fn models_cover_every_declaration() {
    assert_eq!(
        run("(assert (and p (= (* 2 x) (- 1)))) (check-sat) (get-model)"),
        "sat ( (define-fun x () Real (- (/ 1.0 2.0))) (define-fun y () Real 0.0) (define-fun p () Bool true) )"
    );
}

#[test]
fn objectives_are_optimised_in_order() {
    let region = "(assert (or (<= 0 x 1) (<= 4 x 5))) (assert (<= (- 2) y (- 9 x)))";
    let optimum = |goals: &str| run(&format!("{region} {goals} (check-sat) (get-objectives)"));
    assert_eq!(optimum("(maximize x) (maximize y)"), "sat (objectives (x 5.0) (y 4.0) )");
    assert_eq!(optimum("(minimize (- y x))"), "sat (objectives ((- y x) (- 7.0)) )");
    assert_eq!(optimum("(assert (< x 5)) (maximize x)"), "sat (objectives (x (- 5.0 epsilon)) )");
    assert_eq!(run("(minimize x) (check-sat) (get-objectives)"), "sat (objectives (x (- oo)) )");
    assert_eq!(run(&format!("{region} (maximize (+ x x y)) (check-sat) (get-value (x y))")), "sat ((x 5.0) (y 4.0))");
}

#[test]
fn success_is_printed_on_request() {
    assert_eq!(
        run("(set-option :print-success true) (assert p) (check-sat) (exit) (check-sat)"),
        "success success sat success"
    );
    assert_eq!(run("(echo \"a\"\"b\") (set-option :colour red)"), "\"a\"\"b\" unsupported");
}

#[test]
fn another_logic_is_unsupported() {
    assert_eq!(run("(set-logic QF_LIA) (check-sat)"), "unsupported unknown");
}

#[test]
fn errors_give_line_column_and_cause() {
    let faults = [
        ("(assert (< x z))", "14: `z` is not declared"),
        ("(assert (< (* x y) 1))", "13: this product is not linear"),
        ("(assert (< (/ x 0) 1))", "13: a divisor must be a number other than 0"),
        ("(assert (and p x))", "10: argument 2 of `and` must be Bool"),
        ("(assert x)", "9: expected a term of sort Bool"),
        ("(assert (< x 1e3))", "14: this is not a number"),
        ("(declare-const x Real)", "16: `x` is already defined"),
        ("(declare-const é Int)", "18: the only sorts are Real and Bool"),
        ("(get-model)", "2: `get-model` must follow the answer `sat`"),
        (" (assert (not p)", "2: this `(` is never closed"),
        ("(assert |p)", "9: this quotation never ends"),
        (")", "1: this `)` closes nothing"),
    ];
    for (script, message) in faults {
        assert_eq!(run(script), format!("(error \"line 2 column {message}\")"));
    }
}

#[test]
fn no_prefix_or_omission_of_a_script_panics() {
    let script = "(define-fun f ((a Real)) Real (- a))(push 1)(assert (! (let ((b (f x))) (ite p (= b 1) (distinct b y))) \
                  :named n))(minimize y)(check-sat)(get-value (n))(get-info :name)(pop 1)";
    let tokens: Vec<_> = script.split_inclusive(['(', ')', ' ']).collect();
    for gap in 0..tokens.len() {
        for len in 1..4 {
            let damaged = [&tokens[..gap], &tokens[tokens.len().min(gap + len)..]].concat().concat();
            assert!(!run(&format!("{damaged} (check-sat)")).is_empty(), "{damaged}");
        }
    }
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_are_read() {
    assert_eq!(run_with(Settings::default(), "\u{feff}; note\r\n(assert false)\r\n(check-sat)\r\n"), "unsat\n");
}

#[test]
fn deep_nesting_needs_no_stack() {
    let nest = |open: &str, inner: &str| format!("{}{inner}{}", open.repeat(50_000), ")".repeat(50_000));
    assert_eq!(run(&format!("(assert (< {} x)) (check-sat)", nest("(+ 1 ", "x"))), "unsat");
    assert_eq!(run(&format!("(assert {}) (check-sat)", nest("(let ((x (+ x 1))) ", "(< x y)"))), "sat");
    assert_eq!(run(&format!("(assert {}) (check-sat)", nest("(not (and p ", "(< x y)") + &")".repeat(50_000))), "sat");
}

#[test]
fn a_limit_gives_unknown_and_its_reason() {
    let script = "(declare-const x Real) (declare-const y Real) (assert (< x y 0 (+ x y))) (check-sat) (get-info :reason-unknown)";
    let limits = Limits { memory: Some(1), ..Limits::default() };
    assert_eq!(run_with(Settings { limits, ..Settings::default() }, script), "unknown\n(:reason-unknown memout)\n");
}

#[test]
fn comparisons_that_mean_the_same_are_certified() {
    assert_eq!(run("(assert (= (> (+ x y) 1) (>= (- 1 y) x))) (check-sat)"), "unsat");
}
