//! The pages of the web interface.

use super::runs::{Run, Runs, Stage};
use crate::differences::document;
use crate::output::escaped;

const BACK: &str = "<p><a href='/'>All runs</a></p>";

/// The wizard, and the list of runs.
pub fn home(runs: &Runs) -> String {
    let row = |number| {
        let (run, stage) = runs.get(number)?;
        let (task, page, outcome) = (escaped(&run.task), escaped(&run.page), outcome(&run, stage));
        Some(format!("<tr><td>{number}<td>{task}<td><a href='/runs/{number}'>{page}</a><td>{outcome}"))
    };
    let rows: String = runs.numbers().into_iter().filter_map(row).collect();
    let list = match &*rows {
        "" => "<p>None yet.</p>".to_owned(),
        rows => format!("<table><tr><th>Run<th>Task<th>Page<th>Outcome{rows}</table>"),
    };
    document("boxproof", &format!("{}<h2>Runs</h2>{list}", include_str!("wizard.html")))
}

/// A run's progress, which reloads itself until the report takes its place.
pub fn run(runs: &Runs, number: u32) -> Option<String> {
    let (run, stage) = runs.get(number)?;
    if let Some(report) = runs.read(number, "report.html").filter(|_| stage != Stage::Running) {
        return Some(report.replacen("<h1", &format!("{BACK}<h1"), 1));
    }
    let reload = if stage == Stage::Running { "<meta http-equiv=refresh content=1>" } else { "" };
    let log = runs.read(number, "log.txt").unwrap_or_default();
    let log: String = log.lines().map(|line| escaped(line) + "\n").collect();
    let (page, outcome) = (escaped(&run.page), outcome(&run, stage));
    Some(document(&format!("Run {number}"), &format!("{reload}<p>{page}: <b>{outcome}</b></p><pre>{log}</pre>{BACK}")))
}

/// Says why a request was not carried out.
pub fn refusal(cause: &str) -> String {
    document("Not done", &format!("<p class=warning>{}</p>{BACK}", escaped(cause)))
}

fn outcome(run: &Run, stage: Stage) -> &'static str {
    match (stage, &*run.task) {
        (Stage::Running, _) => "running",
        (Stage::Ended(0), "check") => "proved",
        (Stage::Ended(1), "check") => "violated",
        (Stage::Ended(0), _) => "no differences",
        (Stage::Ended(1), _) => "differences",
        (Stage::Ended(2), _) => "failed",
        (Stage::Ended(3), _) => "incomplete",
        _ => "interrupted",
    }
}
