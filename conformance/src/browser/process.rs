//! Finds programs, runs them in a scratch folder, and ends them with all their descendants.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Error;
use crate::interrupt::{Chore, Scratch};

const POLL: Duration = Duration::from_millis(10);
const LOG: &str = "output.log";

/// A program that we may need, and where to look for it.
pub(super) struct Program {
    /// Names on `PATH`, then the places where installers put it.
    pub candidates: &'static [&'static str],
    /// The environment variable that overrides them.
    pub variable: &'static str,
    /// Its Debian package.
    pub package: &'static str,
}

impl Program {
    pub fn find(&self) -> Result<PathBuf, Error> {
        let Program { candidates, variable, package } = *self;
        let (found, program) = match std::env::var_os(variable).filter(|path| !path.is_empty()) {
            Some(path) => (which::which(&path).ok(), path.display().to_string()),
            None => (candidates.iter().find_map(|name| which::which(name).ok()), candidates[0].to_owned()),
        };
        found.ok_or(Error::Missing { program, package, variable })
    }
}

/// A running program, which ends when this is dropped.
pub(super) struct Process {
    child: Arc<Mutex<Child>>,
    program: String,
    // The program ends before its folder is removed.
    _ending: Chore,
    folder: Scratch,
}

impl Process {
    /// Starts a program, with `folder` for its temporary files.
    pub fn spawn(mut command: Command, folder: Scratch) -> Result<Process, Error> {
        let program = command.get_program().display().to_string();
        let output = File::create(folder.path().join(LOG))?;
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|variable| (variable, folder.path())));
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let started = Chore::after(
            || command.spawn().map(Mutex::new).map(Arc::new),
            |child| {
                let mut child = child.lock().unwrap_or_else(PoisonError::into_inner);
                end_tree(&child);
                // An error means that it has ended already.
                let _ = child.kill();
                let _ = child.wait();
            },
        );
        let (child, _ending) =
            started.map_err(|error| Error::Start { program: program.clone(), cause: error.to_string() })?;
        Ok(Process { child, program, _ending, folder })
    }

    /// Waits until `find` finds something in what the program has printed.
    pub fn await_output<T>(&self, timeout: Duration, find: impl Fn(&str) -> Option<T>) -> Result<T, Error> {
        let deadline = Instant::now() + timeout;
        loop {
            let (has_ended, output) = (self.has_ended(), read_lossy(&self.folder.path().join(LOG))?);
            // The last line may be half written.
            if let Some(found) = output.split_inclusive('\n').filter(|line| line.ends_with('\n')).find_map(&find) {
                return Ok(found);
            }
            if has_ended || Instant::now() > deadline {
                let what = if has_ended { "it ended" } else { "it did not get ready in time" };
                let cause = format!("{what}\n{output:.2000}").trim_end().to_owned();
                return Err(Error::Start { program: self.program.clone(), cause });
            }
            std::thread::sleep(POLL);
        }
    }

    fn has_ended(&self) -> bool {
        !self.child.lock().is_ok_and(|mut child| matches!(child.try_wait(), Ok(None)))
    }
}

fn read_lossy(path: &Path) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
}

#[cfg(unix)]
fn end_tree(child: &Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}

#[cfg(not(unix))]
fn end_tree(child: &Child) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
}

/// Whether we run as the superuser, for whom Chromium's sandbox refuses to start.
pub(super) fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}
