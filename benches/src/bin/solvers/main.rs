//! Times `boxproof smt`, its ablations and its peers on SMT-LIB files. Prints a table and draws a cactus plot.

mod cactus;
mod run;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Parser;

use run::{Run, Solver};

/// Each turns off or swaps one technique.
const ABLATIONS: &str = "cells_from=0,extrema=false,ranges=false,definition_width=0,tables=false,probing=0,\
    theory_phase=false,restarts=luby,minimize=false,propagation_width=0,lazy_rows=false,drop_fixed=false,leaving=first";

#[derive(Parser)]
struct Arguments {
    /// SMT-LIB files, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The boxproof binary
    #[arg(long, default_value = "target/release/boxproof")]
    bin: String,
    /// Other solvers, which take a file as their argument
    #[arg(long, value_delimiter = ',', num_args = 0.., default_value = "yices-smt2,z3,cvc5")]
    peers: Vec<String>,
    /// Options to measure one at a time
    #[arg(long, value_delimiter = ',', num_args = 0.., default_value = ABLATIONS)]
    ablations: Vec<String>,
    /// Processor seconds for one run
    #[arg(long, default_value_t = 10)]
    timeout: u32,
    /// Keep only the files that take the best peer more seconds than this
    #[arg(long, default_value_t = 0.0)]
    harder_than: f64,
    /// Where to draw the plot
    #[arg(long, default_value = "target/cactus.svg")]
    plot: PathBuf,
}

fn collect(path: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    if path.metadata()?.is_dir() {
        path.read_dir()?.try_for_each(|entry| collect(&entry?.path(), files))?;
    } else if path.extension().is_some_and(|extension| extension == "smt2") {
        files.push(path.into());
    }
    Ok(())
}

/// Each solver's run on a file, the peers first, unless one of those finds it too easy.
fn measure(file: &Path, solvers: &[Solver], arguments: &Arguments) -> anyhow::Result<Option<Vec<Run>>> {
    let mut runs = Vec::new();
    for solver in solvers {
        let run = solver.run(file, arguments.timeout)?;
        if runs.len() < arguments.peers.len() && run.answer.is_some() && run.seconds <= arguments.harder_than {
            return Ok(None);
        }
        runs.push(run);
    }
    let answered = |answer| runs.iter().any(|run| run.answer == Some(answer));
    ensure!(!(answered(true) && answered(false)), "the solvers disagree on {}", file.display());
    Ok(Some(runs))
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let mut files = Vec::new();
    for path in &arguments.paths {
        collect(path, &mut files).with_context(|| format!("cannot read {}", path.display()))?;
    }
    files.sort();
    let bin = arguments.bin.as_str();
    let peers = arguments.peers.iter().map(|peer| Solver::new(peer, &[peer]));
    let ablations = arguments.ablations.iter().map(|option| Solver::new(option, &[bin, "smt", "--option", option]));
    let solvers: Vec<_> = peers.chain([Solver::new("boxproof", &[bin, "smt"])]).chain(ablations).collect();
    let rows = files.iter().filter_map(|file| measure(file, &solvers, &arguments).transpose());
    let rows = rows.collect::<anyhow::Result<Vec<_>>>()?;
    ensure!(!rows.is_empty(), "none of the {} files is hard enough", files.len());

    let solved =
        |column: usize| Vec::from_iter(rows.iter().filter_map(|row| row[column].answer.map(|_| row[column].seconds)));
    let total = |column| {
        let times = solved(column);
        times.iter().sum::<f64>() + (rows.len() - times.len()) as f64 * 2.0 * f64::from(arguments.timeout)
    };
    let ours = arguments.peers.len();
    println!("{} of {} files; a time-out counts twice.\n", rows.len(), files.len());
    println!("| Solver | Solved | Seconds | Against boxproof |\n|---|---|---|---|");
    for (column, Solver { name, .. }) in solvers.iter().enumerate() {
        println!("| {name} | {} | {:.2} | {:.2} |", solved(column).len(), total(column), total(column) / total(ours));
    }
    let curves: Vec<_> = (0..=ours).rev().map(|column| (solvers[column].name.as_str(), solved(column))).collect();
    std::fs::write(&arguments.plot, cactus::draw(curves, rows.len(), arguments.timeout.into()))
        .with_context(|| format!("cannot write {}", arguments.plot.display()))
}
