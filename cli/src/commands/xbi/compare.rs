//! `boxproof compare`: the differences between two stored models.

use std::path::PathBuf;

use anyhow::ensure;
use boxproof_conformance::xbi::Model;

use crate::differences::{Pairing, Reporting};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of one model
    #[arg(value_name = "DIR_A")]
    first: PathBuf,
    /// The folder of the other
    #[arg(value_name = "DIR_B")]
    second: PathBuf,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let models = [Model::load(&arguments.first)?, Model::load(&arguments.second)?];
    let [first, second] = models.each_ref().map(|model| model.viewport.width);
    // Imported models have no addresses, and only estimates of their windows.
    let is_exact = models.iter().all(|model| model.url.is_some());
    ensure!(first == second || !is_exact, "the models were recorded at different widths: {first} and {second} px");
    arguments.reporting.write(vec![Pairing::new(models.each_ref())?])
}
