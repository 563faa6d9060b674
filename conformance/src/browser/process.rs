//! Finds programs, runs them in a scratch folder, and ends them with all their descendants.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::Error;

const POLL: Duration = Duration::from_millis(10);
/// The exit status that shells give to a command that was interrupted.
const INTERRUPTED: i32 = 130;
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

/// A child and its folder. They are kept in one list so that a signal's handler can reach them.
struct Running {
    child: Child,
    folder: TempDir,
}

fn running() -> MutexGuard<'static, Vec<Running>> {
    static RUNNING: Mutex<Vec<Running>> = Mutex::new(Vec::new());
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Running {
    fn drop(&mut self) {
        end_tree(&self.child);
        // An error means that it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
        // Descendants take a moment to die, and may write until they have.
        for _ in 0..100 {
            if fs::remove_dir_all(&self.folder).is_ok() {
                break;
            }
            std::thread::sleep(POLL);
        }
    }
}

/// Ends every browser that this program has started, and removes their profiles.
pub fn end_all() {
    running().clear();
}

/// A running program, which ends when this is dropped.
pub(super) struct Process {
    id: u32,
    program: String,
    log: PathBuf,
}

/// A folder for a process's profile and temporary files.
pub(super) fn scratch_folder() -> Result<TempDir, Error> {
    Ok(tempfile::Builder::new().prefix("boxproof-").tempdir()?)
}

impl Process {
    pub fn spawn(mut command: Command, folder: TempDir) -> Result<Process, Error> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            // This fails if the program has a handler of its own, which then stays.
            let _ = ctrlc::set_handler(|| {
                // The lock is held to the end, so that no other browser starts.
                let mut running = running();
                running.clear();
                std::process::exit(INTERRUPTED);
            });
        });
        let (program, log) = (command.get_program().display().to_string(), folder.path().join(LOG));
        let output = File::create(&log)?;
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|variable| (variable, folder.path())));
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut running = running();
        let child =
            command.spawn().map_err(|error| Error::Start { program: program.clone(), cause: error.to_string() })?;
        let id = child.id();
        running.push(Running { child, folder });
        Ok(Process { id, program, log })
    }

    /// Waits until `find` finds something in what the program has printed.
    pub fn await_output<T>(&self, timeout: Duration, find: impl Fn(&str) -> Option<T>) -> Result<T, Error> {
        let deadline = Instant::now() + timeout;
        loop {
            let (has_ended, output) = (self.has_ended(), read_lossy(&self.log)?);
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
        running().iter_mut().all(|other| other.child.id() != self.id || !matches!(other.child.try_wait(), Ok(None)))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        running().retain(|other| other.child.id() != self.id);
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
