//! Times each interface of boxproof on small and large inputs, and `check` beside its baselines, in one run.

mod baselines;
mod growth;
mod interfaces;
mod subject;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::subject::Subject;

#[derive(Parser)]
struct Arguments {
    /// Sets of real pages: folders whose subfolders each have an index.html. Generated pages are the default
    sets: Vec<PathBuf>,
    /// The boxproof binary
    #[arg(long, default_value = "target/release/boxproof")]
    bin: PathBuf,
    /// axe-core's script, as `npm install --prefix target axe-core` leaves it
    #[arg(long, default_value = "target/node_modules/axe-core/axe.min.js")]
    axe: PathBuf,
    /// Fonts for both boxproof and Chromium, in place of the installed ones
    #[arg(long)]
    fonts: Option<PathBuf>,
    /// The scrollbar widths that boxproof checks. Chromium has no scrollbars
    #[arg(long, default_value = "0,15")]
    scrollbar: String,
    /// Both sweeps try only one in this many widths, and their times are scaled up
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=200))]
    thin: u32,
    /// The tables to make
    #[arg(long, value_delimiter = ',', default_value = "growth,site,watch,baselines,interfaces")]
    only: Vec<Table>,
}

/// In the order in which they are made. Linux counts this process's peak memory into a child's, so memory comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
enum Table {
    Growth,
    Site,
    Watch,
    Baselines,
    Interfaces,
}

fn main() -> anyhow::Result<()> {
    let mut arguments = Arguments::parse();
    arguments.only.sort();
    let subject = Subject::new(&arguments)?;
    for table in &arguments.only {
        match table {
            Table::Baselines => baselines::table(&subject, &arguments),
            Table::Interfaces => interfaces::table(&subject),
            Table::Growth => growth::by_kind(&subject),
            Table::Site => growth::of_a_site(&subject),
            Table::Watch => interfaces::watch(&subject),
        }?;
        println!();
    }
    Ok(())
}

fn heading(columns: &[&str]) {
    row(columns);
    println!("{}|", "|---".repeat(columns.len()));
}

fn row(cells: &[impl std::borrow::Borrow<str>]) {
    println!("| {} |", cells.join(" | "));
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
