//! Runs the binary, and measures its time and memory.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};
use tempfile::TempDir;
use wait4::Wait4;

use crate::Arguments;

/// A run is repeated, for its best time, until the runs have taken this many seconds or are this many.
const REPEATS: (f64, usize) = (1.0, 5);

/// The exit statuses of `check`.
const BAD_INPUT: i32 = 2;

pub struct Subject {
    bin: PathBuf,
    fonts: Option<PathBuf>,
    scrollbar: String,
    /// Where generated inputs go.
    folder: TempDir,
}

#[derive(Clone, Copy)]
pub struct Cost {
    /// Elapsed.
    pub seconds: f64,
    pub megabytes: f64,
}

impl Subject {
    pub fn new(arguments: &Arguments) -> anyhow::Result<Subject> {
        let Arguments { bin, fonts, scrollbar, .. } = arguments;
        Ok(Subject { bin: bin.clone(), fonts: fonts.clone(), scrollbar: scrollbar.clone(), folder: TempDir::new()? })
    }

    /// The place of a generated input.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> anyhow::Result<PathBuf> {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().context("an input is in a folder")?)?;
        std::fs::write(&path, text)?;
        Ok(path)
    }

    /// `boxproof VERB INPUT FLAGS`, where the flags have no spaces within them.
    pub fn command(&self, verb: &str, input: &Path, flags: &str) -> Command {
        let mut command = Command::new(&self.bin);
        command.arg(verb).arg(input).args(flags.split_whitespace()).stdout(Stdio::null()).stderr(Stdio::null());
        if let Some(fonts) = self.fonts.as_ref().filter(|_| matches!(verb, "check" | "layout")) {
            command.arg("--fonts").arg(fonts);
        }
        if verb == "check" {
            command.args(["--no-config", "--scrollbar", &self.scrollbar]);
        }
        command
    }

    pub fn check(&self, page: &Path, flags: &str) -> anyhow::Result<Cost> {
        measure(&mut self.command("check", page, flags))
    }
}

/// The cost of the quickest of a few runs.
pub fn measure(command: &mut Command) -> anyhow::Result<Cost> {
    let mut runs: Vec<Cost> = Vec::new();
    while runs.len() < REPEATS.1 && runs.iter().map(|run| run.seconds).sum::<f64>() < REPEATS.0 {
        let started = Instant::now();
        let used =
            command.spawn().and_then(|child| child.wait4()).with_context(|| format!("cannot run {command:?}"))?;
        ensure!(used.status.code().is_some_and(|code| code != BAD_INPUT && code < 4), "{command:?}: {}", used.status);
        runs.push(Cost { seconds: started.elapsed().as_secs_f64(), megabytes: used.rusage.maxrss as f64 / 1e6 });
    }
    runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).context("there is a run")
}
