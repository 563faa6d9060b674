//! The `boxproof` command.

mod baseline;
mod commands;
mod config;
mod confirm;
mod differences;
mod load;
mod output;
mod progress;
mod report;
mod selection;
mod status;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::status::Status;

/// Enough for layout to recurse through the deepest page that loads.
const STACK_SIZE: usize = 256 << 20;

/// Proves that a web page's layout holds at every window size and font size, or shows where it breaks.
#[derive(Parser)]
#[command(name = "boxproof", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let Arguments { command } = Arguments::parse();
    let worker = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(|| command.run());
    let outcome = worker
        .map_err(anyhow::Error::from)
        .and_then(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    let status = outcome.unwrap_or_else(|error| {
        output::complain("error", &format!("{error:#}"));
        Status::BadInput
    });
    status.into()
}
