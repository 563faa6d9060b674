//! Runs of `xbi` and `check`. Each is this program started again, with a numbered folder for what it writes.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread::JoinHandle;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;
const MOST_RUNNING: usize = 4;
/// The fields of the wizard that are flags of `xbi`.
const FLAGS: [&str; 6] = ["browsers", "webdriver", "widths", "depth", "max-states", "timeout"];

/// What is stored of a run, as `run.json`.
#[derive(Serialize, Deserialize)]
pub struct Run {
    format: u32,
    pub task: String,
    pub page: String,
    /// The exit status, once there is one.
    status: Option<i32>,
}

/// How far a run has come.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Running,
    Interrupted,
    Ended(i32),
}

pub struct Runs {
    folder: PathBuf,
    /// The threads that wait for the runs that this server has started.
    waiters: HashMap<u32, JoinHandle<()>>,
}

impl Runs {
    pub fn open(folder: PathBuf) -> anyhow::Result<Runs> {
        fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Runs { folder, waiters: HashMap::new() })
    }

    /// The numbers in use, the latest first.
    pub fn numbers(&self) -> Vec<u32> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut numbers: Vec<u32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        numbers.sort_unstable_by(|a, b| b.cmp(a));
        numbers
    }

    /// The text of one of a run's files.
    pub fn read(&self, number: u32, name: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&fs::read(self.folder.join(number.to_string()).join(name)).ok()?).into_owned())
    }

    pub fn get(&self, number: u32) -> Option<(Run, Stage)> {
        // Asked first, since a waiter stores the status before it finishes.
        let is_running = self.waiters.get(&number).is_some_and(|waiter| !waiter.is_finished());
        let run =
            serde_json::from_str::<Run>(&self.read(number, "run.json")?).ok().filter(|run| run.format == FORMAT)?;
        let stage = if is_running { Stage::Running } else { run.status.map_or(Stage::Interrupted, Stage::Ended) };
        Some((run, stage))
    }

    /// Starts what the wizard's fields ask for, and returns the run's number.
    pub fn start(&mut self, fields: &HashMap<String, String>) -> anyhow::Result<u32> {
        self.waiters.retain(|_, waiter| !waiter.is_finished());
        ensure!(self.waiters.len() < MOST_RUNNING, "{MOST_RUNNING} runs are going already: wait for one to end");
        let field = |name: &str| fields.get(name).map(|value| value.trim()).filter(|value| !value.is_empty());
        let (task, page) = (field("task").unwrap_or("xbi"), field("page").context("name a page")?);
        let mut command = Command::new(std::env::current_exe()?);
        command.args([task, "--format=html"]);
        match task {
            "xbi" => _ = command.args(FLAGS.iter().filter_map(|name| Some(format!("--{name}={}", field(name)?)))),
            "check" => {}
            _ => bail!("there is no task `{task}`"),
        }
        let number = self.numbers().first().map_or(1, |latest| latest.saturating_add(1));
        let folder = self.folder.join(number.to_string());
        fs::create_dir(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let mut run = Run { format: FORMAT, task: task.to_owned(), page: page.to_owned(), status: None };
        let record = folder.join("run.json");
        fs::write(&record, serde_json::to_vec(&run)?)?;
        command.arg("--output").arg(folder.join("report.html")).args(["--", page]);
        let mut child = command.stdin(Stdio::null()).stderr(File::create(folder.join("log.txt"))?).spawn()?;
        let waiter = std::thread::spawn(move || {
            run.status = child.wait().ok().and_then(|status| status.code());
            // If this fails, the run is listed as interrupted.
            let draft = record.with_extension("new");
            let _ =
                serde_json::to_vec(&run).map(|json| fs::write(&draft, json).and_then(|()| fs::rename(draft, record)));
        });
        self.waiters.insert(number, waiter);
        Ok(number)
    }
}
