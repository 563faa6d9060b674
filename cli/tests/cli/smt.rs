//! `boxproof smt`, and certified checks.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::sandbox::Sandbox;

const CYCLE: &str = "(declare-const x Real) (declare-const y Real) (assert (< x y x)) (check-sat)";

#[test]
fn answers_and_exit_statuses() {
    let folder = Sandbox::new(&[("cycle.smt2", CYCLE), ("broken.smt2", "\n (assert")]);
    for (arguments, output, status) in [
        ("cycle.smt2 --option restarts=luby", "unsat\n", 0),
        ("broken.smt2", "(error \"line 2 column 2: this `(` is never closed\")\n", 2),
        ("cycle.smt2 --timeout 0 --certify", "unknown\n", 3),
        ("cycle.smt2 --option restarts=never", "", 2),
        ("gone.smt2", "", 2),
    ] {
        let run = folder.run(&format!("smt {arguments}"));
        assert_eq!((run.output.as_str(), run.status), (output, status), "{arguments}");
    }
    let stats: serde_json::Value =
        serde_json::from_str(&folder.run("smt cycle.smt2 --certify --stats").errors).unwrap();
    assert_eq!(stats["counters"]["certified"], 1);
    assert!(folder.run("smt --list-options").output.contains("theory_phase=true"));
}

#[test]
fn a_command_is_answered_while_the_input_is_still_open() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boxproof"));
    let mut child = command.arg("smt").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(CYCLE.as_bytes()).unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "unsat");
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_certified_check_gives_the_same_verdicts() {
    let page = "<!doctype html><p>Some words that wrap, before a wide box<nav style='width: 700px'>Wide</nav>";
    let site = Sandbox::new(&[("page.html", page)]);
    let run = site.run("check page.html --format json --certify --dump-smt queries");
    assert_eq!((run.status, run.verdicts()), (1, site.run("check page.html --format json").verdicts()));
    assert!(site.0.path().join("queries").read_dir().unwrap().next().is_some());
}
