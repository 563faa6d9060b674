//! Mistakes in rules are refused, and the message points at them.

use boxproof_logic::{Error, Program, Rule};

fn error(file: &str, text: &str) -> Error {
    Rule::parse(file, text)
        .and_then(|rules| Program::compile(&rules))
        .err()
        .unwrap_or_else(|| panic!("no error in {text}"))
}

/// `^` marks the place of the mistake.
#[track_caller]
fn assert_error(file: &str, marked: &str, message: &str) {
    let error = error(file, &marked.replace('^', ""));
    let column = marked.chars().position(|character| character == '^').unwrap() + 1;
    assert_eq!((error.message(), error.position()), (message, (1, column)));
}

#[test]
fn infix_mistakes() {
    for (marked, message) in [
        ("rule r: forall b: (b.top > 0^", "expected `)`"),
        ("rule r: forall b ^b.top > 0", "expected `:`"),
        ("rule r: true and ^forall b: true", "`forall` may only come first in a rule"),
        ("rule r: 1 ^@ 2", "`@` has no meaning here"),
        ("rule r: forall b: ^b.widht > 0", "`widht` is not defined; did you mean `width`?"),
        ("rule r: forall b: b.top > ^b", "expected a number, but this is a box"),
        ("rule r: forall b: ^b.top + 1", "expected a condition, but this is a number"),
        ("rule r: forall b: 0 < ^b.top * b.left", "this is not linear: one side of a product must be a constant"),
        ("rule r: forall b: 0 < ^1 / b.left", "this is not linear: a divisor must be a constant"),
        ("rule r: ^1 / (2 - 2) > 0", "this divides by zero"),
        ("rule r: ^visible(3)", "expected a box, but this is a number"),
        ("rule r: ^overlaps(root)", "`overlaps` takes 2 arguments, not 1"),
        ("rule r: root in ^$(p >)", "`p >` is not a valid selector"),
        ("rule r: root.fg = color(^reddish)", "`reddish` is not a CSS colour"),
        ("define f(x) = ^f(x) rule r: f(1)", "`f` is not defined"),
        ("rule r: true rule ^r: true", "there is already a rule named `r`"),
        ("rule r(^menu): true", "`r.menu` must be set to a selector"),
        ("rule ^r: forall a, b, c, d, e: true", "a rule may range over at most 4 boxes"),
    ] {
        assert_error("own.vl", marked, message);
    }
}

#[test]
fn vizassert_mistakes() {
    for (marked, message) in [
        ("^(define-test (t b) true", "this bracket is never closed"),
        ("(define-test (t b) true^]", "expected `)`"),
        ("^(theorem (t b) true)", "expected `(define-test (NAME VARIABLE...) BODY)`"),
        ("(define-test (t b) (matches b ^(sibling x)))", "this is not a selector"),
        (
            "(define-test (t b) (< 0 ^(* (top b) (left b))))",
            "this is not linear: one side of a product must be a constant",
        ),
    ] {
        assert_error("own.vizassert", marked, message);
    }
}

#[test]
fn a_broken_vizassert_test_does_not_stop_the_others() {
    let rules = Rule::parse("own.vizassert", "(define-test (broken b) (let b)) (define-test (sound b) true)").unwrap();
    assert_eq!([&rules[..1], &rules[1..]].map(|rules| Program::compile(rules).is_ok()), [false, true]);
}

#[test]
fn an_error_shows_the_file_and_the_line() {
    let shown = error("own.vl", "\u{feff}rule r:\r\n    forall b: b.top > b\r\n").to_string();
    assert!(shown.contains("own.vl:2:23") && shown.contains("forall b: b.top > b") && shown.contains('^'), "{shown}");
}

#[test]
fn enormous_rules_are_refused() {
    let doubling: String =
        (1..40).map(|level| format!("define f{level}(x) = f{0}(x) + f{0}(x)\n", level - 1)).collect();
    for (file, text) in [
        ("own.vl", format!("rule r: {}", "(".repeat(100_000))),
        ("own.vl", format!("rule r: {}true", "not ".repeat(100_000))),
        ("own.vl", format!("rule r: 0 < 1{}", " + 1".repeat(100_000))),
        ("own.vl", format!("define f0(x) = x\n{doubling}rule r: f39(root.top) > 0")),
        ("own.vl", format!("rule r: let x = root.top: {}x > 0", "let x = x + x: ".repeat(60))),
        ("own.vizassert", "(".repeat(100_000)),
    ] {
        let error = error(file, &text);
        assert!(
            error.message().contains("nested more than") || error.message().contains("too large"),
            "{}",
            error.message()
        );
    }
}
