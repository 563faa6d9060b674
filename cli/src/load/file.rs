//! A path in, its bytes or its text out, within a limit.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, bail};

use super::watch;

/// The size of the largest file that is read.
const MOST_MEBIBYTES: u64 = 64;

/// The bytes of a regular file. A pipe or a device might never end.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    watch::note(path);
    read_unwatched(path)
}

pub(super) fn read_unwatched(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    read_all(std::fs::File::open(path)?, metadata.len())
}

/// All that a source has, unless that is too much. `expected` only saves allocations.
pub(super) fn read_all(source: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let most = MOST_MEBIBYTES << 20;
    let mut bytes = Vec::with_capacity(expected.min(most) as usize);
    match source.take(most + 1).read_to_end(&mut bytes)? as u64 {
        length if length > most => Err(io::Error::other(format!("it is larger than {MOST_MEBIBYTES} MiB"))),
        _ => Ok(bytes),
    }
}

/// The text of one of the user's files, with `\n` for each line end. It is UTF-8, or what its byte-order mark says.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_malformed && let Some((before, _)) = text.split_once(char::REPLACEMENT_CHARACTER) {
        let (line, column) =
            (before.split('\n').count(), before.chars().rev().take_while(|&it| it != '\n').count() + 1);
        bail!("{}:{line}:{column}: this is not valid {}: save the file as UTF-8", path.display(), encoding.name());
    }
    Ok(text)
}
