//! Seeded random scripts. Models and certificates check each answer, and Z3 gives a second opinion.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

use boxproof_solver::{Options, Settings};

use crate::scripts::run_with;

/// Each batch of scripts is answered under the next of these.
const OPTIONS: &[&[(&str, &str)]] = &[
    &[],
    &[("cells_from", "1")],
    &[("cells_from", "1"), ("tables", "false")],
    &[("cells_from", "0"), ("tables", "false"), ("restarts", "glucose"), ("restart_unit", "1"), ("seed", "7")],
    &[
        ("tables", "false"),
        ("ranges", "false"),
        ("definition_width", "0"),
        ("leaving", "furthest"),
        ("reduce_interval", "2"),
    ],
];

const BATCH: u64 = 200;
const WORKERS: usize = 4;

struct Generator {
    state: u64,
    reals: Vec<String>,
    booleans: Vec<String>,
}

impl Generator {
    /// A number below `count`, by SplitMix64.
    fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) as usize % count
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    fn number(&mut self) -> &'static str {
        match self.below(60) {
            0 => "(/ 100000000000000000001 100000000000000000000)",
            _ => self.pick(&["0", "1", "1", "2", "3", "(- 1)", "(- 2)", "0.5", "(/ 1 3)", "(- (/ 7 4))"]),
        }
    }

    fn real(&mut self, depth: usize) -> String {
        match if depth == 0 { self.below(4) } else { self.below(11) } {
            0 => self.number().into(),
            1..4 => {
                let place = self.below(self.reals.len());
                self.reals[place].clone()
            }
            4..7 => format!("({} {} {})", self.pick(&["+", "-"]), self.real(depth - 1), self.real(depth - 1)),
            7 => format!("(* {} {})", self.number(), self.real(depth - 1)),
            8 => format!("(ite {} {} {})", self.boolean(depth - 1), self.real(depth - 1), self.real(depth - 1)),
            _ => {
                let (a, b) = (self.real(depth - 1), self.real(depth - 1));
                format!("(let ((a {a}) (b {b})) (ite ({} a b) a b))", self.pick(&["<", "<=", ">", ">="]))
            }
        }
    }

    fn boolean(&mut self, depth: usize) -> String {
        match if depth == 0 { self.below(5) } else { self.below(10) } {
            0 if !self.booleans.is_empty() => {
                let place = self.below(self.booleans.len());
                self.booleans[place].clone()
            }
            0..5 => {
                let relation = self.pick(&["<", "<=", ">", ">=", "=", "distinct"]);
                format!("({relation} {} {})", self.real(depth), self.real(depth.min(1)))
            }
            5 => format!("(not {})", self.boolean(depth - 1)),
            _ => {
                let connective = self.pick(&["and", "or", "or", "=>", "xor", "="]);
                format!("({connective} {} {})", self.boolean(depth - 1), self.boolean(depth - 1))
            }
        }
    }
}

/// One query, within a scope of its own. Half of them have few bounded parameters, as layout has.
fn script(seed: u64) -> String {
    let mut random = Generator { state: seed, reals: Vec::new(), booleans: Vec::new() };
    let (mut text, layout) = (String::from("(push 1)"), seed.is_multiple_of(2));
    for index in 0..=random.below(if layout { 3 } else { 7 }) {
        write!(text, "(declare-const x{index} Real)").unwrap();
        random.reals.push(format!("x{index}"));
        if layout || random.below(3) == 0 {
            let (relation, low, high) =
                (random.pick(&["<", "<="]), random.pick(&["(- 2)", "0", "1"]), random.pick(&["1", "2", "3", "4"]));
            write!(text, "(assert ({relation} {low} x{index} {high}))").unwrap();
        }
        if !layout && random.below(2) == 0 {
            write!(text, "(declare-const p{index} Bool)").unwrap();
            random.booleans.push(format!("p{index}"));
        }
    }
    for index in 0..random.below(8) {
        write!(text, "(define-fun t{index} () Real {})", random.real(2)).unwrap();
        random.reals.push(format!("t{index}"));
    }
    for _ in 0..=random.below(if layout { 4 } else { 14 }) {
        write!(text, "(assert {})", random.boolean(2)).unwrap();
    }
    text + "(check-sat)(pop 1)\n"
}

/// The scripts of a batch, and the solver's answers.
fn answer_batch(batch: u64) -> (String, String) {
    let scripts: String = (batch * BATCH..(batch + 1) * BATCH).map(script).collect();
    let mut options = Options::default();
    OPTIONS[batch as usize % OPTIONS.len()].iter().for_each(|(name, value)| options.set(name, value).unwrap());
    let answers = run_with(Settings { options, certify: true, ..Settings::default() }, &scripts);
    (scripts, answers)
}

#[test]
fn every_answer_passes_its_own_check() {
    for batch in 0..2 * OPTIONS.len() as u64 {
        let (scripts, answers) = answer_batch(batch);
        for (script, answer) in scripts.lines().zip(answers.lines()) {
            assert!(matches!(answer, "sat" | "unsat"), "{answer} in batch {batch} for {script}");
        }
        let refuted = answers.matches("unsat").count() as u64;
        assert!((BATCH / 5..BATCH * 4 / 5).contains(&refuted), "{refuted} of {BATCH} are unsatisfiable");
    }
}

/// `BOXPROOF_FORMULAS` sets how many formulas to compare.
#[test]
#[ignore = "needs z3"]
fn z3_gives_the_same_answers() {
    let count: u64 = std::env::var("BOXPROOF_FORMULAS").map_or(2000, |count| count.parse().unwrap());
    std::thread::scope(|scope| {
        for first in 0..WORKERS {
            scope.spawn(move || (first as u64..count.div_ceil(BATCH)).step_by(WORKERS).for_each(compare_with_z3));
        }
    });
}

fn compare_with_z3(batch: u64) {
    let (scripts, ours) = answer_batch(batch);
    let mut z3 = Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    write!(z3.stdin.take().unwrap(), "(set-logic QF_LRA)\n{scripts}").unwrap();
    let theirs = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
    for ((script, ours), theirs) in scripts.lines().zip(ours.lines()).zip(theirs.lines()) {
        assert_eq!(ours, theirs, "in batch {batch} for {script}");
    }
    assert_eq!([ours.lines().count(), theirs.lines().count()], [BATCH as usize; 2]);
}
