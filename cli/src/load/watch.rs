//! `--watch`: remembers each file and folder that is read, and waits for one of them to change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// When each path had last been changed as it was first read, if it existed.
static READ: Mutex<BTreeMap<PathBuf, Option<SystemTime>>> = Mutex::new(BTreeMap::new());

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// Notes a path that is about to be read.
pub fn note(path: &Path) {
    READ.lock().unwrap_or_else(PoisonError::into_inner).entry(path.to_owned()).or_insert_with(|| modified(path));
}

/// Returns once something that was read since the last call has changed, appeared or gone.
pub fn wait_for_change() {
    let read = std::mem::take(&mut *READ.lock().unwrap_or_else(PoisonError::into_inner));
    while read.iter().all(|(path, then)| modified(path) == *then) {
        std::thread::sleep(POLL_INTERVAL);
    }
}
