//! `--watch`: remembers each file and folder that is read, and waits for one of them to change.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The coarsest step of a file system's clock. Two edits within it may leave one time of change.
const CLOCK_STEP: Duration = Duration::from_secs(2);

/// Each path as it was first read. `None` until watching has begun.
static READ: Mutex<Option<BTreeMap<PathBuf, State>>> = Mutex::new(None);

struct State {
    /// The time of change and the length, if it exists.
    stamp: Option<(SystemTime, u64)>,
    /// Kept while another edit could leave the stamp as it is.
    digest: Option<u64>,
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    path.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok()
}

fn is_fresh(stamp: Option<(SystemTime, u64)>) -> bool {
    stamp.is_some_and(|(modified, _)| modified.elapsed().map_or(true, |age| age <= CLOCK_STEP))
}

fn digest(path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    match path.read_dir() {
        Ok(entries) => entries.flatten().map(|entry| entry.file_name()).collect::<BTreeSet<_>>().hash(&mut hasher),
        Err(_) => super::file::read_unwatched(path).ok().hash(&mut hasher),
    }
    hasher.finish()
}

impl State {
    fn of(path: &Path) -> State {
        let stamp = stamp(path);
        State { stamp, digest: is_fresh(stamp).then(|| digest(path)) }
    }

    fn has_changed(&mut self, path: &Path) -> bool {
        let then = if is_fresh(self.stamp) { self.digest } else { self.digest.take() };
        stamp(path) != self.stamp || then.is_some_and(|then| then != digest(path))
    }
}

/// Notes a path that is about to be read.
pub fn note(path: &Path) {
    if let Some(read) = READ.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
        read.entry(path.to_owned()).or_insert_with(|| State::of(path));
    }
}

/// Runs `work`, and returns once something that it read has changed, appeared or gone.
pub fn until_change(work: impl FnOnce()) {
    let swap = |new| std::mem::replace(&mut *READ.lock().unwrap_or_else(PoisonError::into_inner), new);
    swap(Some(BTreeMap::new()));
    work();
    let mut read = swap(None).unwrap_or_default();
    loop {
        let start = Instant::now();
        if read.iter_mut().any(|(path, then)| then.has_changed(path)) {
            return;
        }
        // A large site is looked over less often, so that waiting takes little of the processor.
        std::thread::sleep(POLL_INTERVAL.max(start.elapsed() * 4));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_keeps_the_time_and_the_length_is_seen() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let time = SystemTime::now() + Duration::from_secs(3600);
        let save = |text| std::fs::write(&file, text).and_then(|()| file.as_file().set_modified(time)).unwrap();
        save("width: 1px");
        let mut state = State::of(file.path());
        assert!(!state.has_changed(file.path()));
        save("width: 2px");
        assert!(state.has_changed(file.path()));
    }
}
