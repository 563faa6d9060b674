//! Cleans up after Ctrl-C, which runs no destructors: browsers, sessions on other machines and temporary folders.
//!
//! The first use installs a [`ctrlc`] handler. A program that has set its own before keeps it, and calls
//! [`clean_up`] from there.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

/// The exit status that shells give to a command that was interrupted.
const INTERRUPTED: i32 = 130;

type Chores = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

fn chores() -> MutexGuard<'static, Chores> {
    static CHORES: Mutex<Chores> = Mutex::new(BTreeMap::new());
    CHORES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does every chore, the latest first. Nothing else can be started or cleaned up until the result is dropped.
pub fn clean_up() -> impl Sized {
    let mut chores = chores();
    std::mem::take(&mut *chores).into_values().rev().for_each(|chore| chore());
    chores
}

/// Something that is done once: when this is dropped, or else when the program is interrupted.
pub(crate) struct Chore(u64);

impl Chore {
    /// Makes something, and has `undo` called on it later. No interruption comes between the two.
    pub fn after<T: Clone + Send + 'static, E>(
        make: impl FnOnce() -> Result<T, E>,
        undo: impl FnOnce(T) + Send + 'static,
    ) -> Result<(T, Chore), E> {
        static HANDLER: Once = Once::new();
        static COUNT: AtomicU64 = AtomicU64::new(0);
        HANDLER.call_once(|| {
            // This fails if the program has a handler of its own, which then stays.
            let _ = ctrlc::set_handler(|| {
                let _nothing_else_starts = clean_up();
                std::process::exit(INTERRUPTED);
            });
        });
        let mut chores = chores();
        let (made, number) = (make()?, COUNT.fetch_add(1, Ordering::Relaxed));
        let copy = made.clone();
        chores.insert(number, Box::new(move || undo(copy)));
        Ok((made, Chore(number)))
    }
}

impl Drop for Chore {
    fn drop(&mut self) {
        // The lock is held meanwhile, so that the program does not exit halfway.
        if let Some(chore) = chores().remove(&self.0) {
            chore();
        }
    }
}

/// A temporary folder, which is removed even if the program is interrupted.
pub struct Scratch {
    path: PathBuf,
    _removal: Chore,
}

impl Scratch {
    /// Makes one.
    pub fn new() -> io::Result<Scratch> {
        let make = || tempfile::Builder::new().prefix("boxproof-").tempdir().map(tempfile::TempDir::keep);
        let (path, _removal) = Chore::after(make, |path| {
            // Processes take a moment to die, and may write until they have.
            for _ in 0..100 {
                if std::fs::remove_dir_all(&path).is_ok() {
                    break;
                }
                std::thread::sleep(Duration::from_millis(10));
            }
        })?;
        Ok(Scratch { path, _removal })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}
