//! `boxproof smt`: the solver by itself.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use boxproof_solver::{Limits, Options, Session, Settings};

use crate::output;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// The script; without one, or with `-`, commands are read from standard input and answered as they come
    file: Option<PathBuf>,
    /// Set a solver option
    #[arg(long = "option", value_name = "NAME=VALUE")]
    options: Vec<String>,
    /// List the solver options with their defaults
    #[arg(long)]
    list_options: bool,
    /// Answer `unsat` only after a certificate has been derived and checked
    #[arg(long)]
    certify: bool,
    /// Write the solver's counters to standard error as JSON
    #[arg(long)]
    stats: bool,
    /// Answer `unknown` to a query that takes longer
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Answer `unknown` to a query that needs more conflicts
    #[arg(long, value_name = "COUNT")]
    max_conflicts: Option<u64>,
    /// Answer `unknown` to a query whose clauses and tableau grow larger
    #[arg(long, value_name = "MEGABYTES")]
    max_memory: Option<usize>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    if arguments.list_options {
        let lines = Options::TABLE.iter().map(|(name, default, help)| format!("{name}={default}\n    {help}\n"));
        output::emit(None, &lines.collect::<String>())?;
        return Ok(Status::Success);
    }
    let mut session = Session::new(settings(arguments)?);
    let file = arguments.file.as_ref().filter(|path| path.as_os_str() != "-");
    let outcome = match file {
        Some(path) => File::open(path).and_then(|file| session.run(BufReader::new(file), io::stdout().lock())),
        None => session.run(io::stdin().lock(), io::stdout().lock()),
    };
    if let Some(error) = outcome.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        return Err(error)
            .context(file.map_or("cannot run the script".into(), |path| format!("cannot run {}", path.display())));
    }
    let tally = session.tally();
    if arguments.stats {
        let counters = tally.stats.counters().map(|(name, count)| (name.to_owned(), serde_json::Value::from(count)));
        writeln!(
            io::stderr(),
            "{}",
            serde_json::json!({ "version": 1, "counters": serde_json::Map::from_iter(counters) })
        )?;
    }
    Ok(match (tally.errors, tally.unknowns) {
        (0, 0) => Status::Success,
        (0, _) => Status::Unknown,
        _ => Status::BadInput,
    })
}

fn settings(arguments: &Arguments) -> anyhow::Result<Settings> {
    let mut options = Options::default();
    for assignment in &arguments.options {
        let (name, value) =
            assignment.split_once('=').with_context(|| format!("expected NAME=VALUE, found `{assignment}`"))?;
        options.set(name, value).context("see --list-options")?;
    }
    let memory = arguments.max_memory.map(|megabytes| megabytes.saturating_mul(1 << 20));
    let limits = Limits { conflicts: arguments.max_conflicts, memory, ..Limits::default() };
    Ok(Settings { options, limits, timeout: arguments.timeout, certify: arguments.certify, branching: None })
}
