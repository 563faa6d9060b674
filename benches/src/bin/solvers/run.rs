//! Runs one solver on one file, under a POSIX shell that limits and measures its processor time.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};

/// Shorter times are the noise of starting a process.
pub const SHORTEST: f64 = 0.01;

/// The shell's statuses for a command that it cannot run or find.
const NOT_RUN: [Option<i32>; 2] = [Some(126), Some(127)];

pub struct Solver {
    pub name: String,
    command: Vec<String>,
}

pub struct Run {
    /// Whether the file is satisfiable, if the solver said.
    pub answer: Option<bool>,
    pub seconds: f64,
}

impl Solver {
    pub fn new(name: &str, command: &[&str]) -> Self {
        Self { name: name.into(), command: command.iter().map(|&word| word.into()).collect() }
    }

    pub fn run(&self, file: &Path, timeout: u32) -> anyhow::Result<Run> {
        let script = format!("ulimit -c 0; ulimit -t {timeout}; \"$@\"; status=$?; times; exit $status");
        let output = Command::new("sh").args(["-c", &script, "sh"]).args(&self.command).arg(file).output()?;
        ensure!(!NOT_RUN.contains(&output.status.code()), "cannot run {}", self.command[0]);
        let text = String::from_utf8_lossy(&output.stdout);
        let seconds = |field: &str| {
            let (minutes, seconds) = field.strip_suffix('s')?.split_once('m')?;
            Some(minutes.parse::<f64>().ok()? * 60.0 + seconds.parse::<f64>().ok()?)
        };
        let spent: Option<f64> = text.split_whitespace().rev().take(2).map(seconds).sum();
        let answer = text.lines().find(|line| matches!(*line, "sat" | "unsat")).map(|line| line == "sat");
        Ok(Run { answer, seconds: spent.context("the shell reported no times")?.max(SHORTEST) })
    }
}
