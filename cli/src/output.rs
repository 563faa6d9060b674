//! Results to standard output or a file, and complaints to standard error.

use std::fs::File;
use std::io::{BufWriter, ErrorKind, Write};
use std::path::Path;

use anyhow::Context;

/// Writes a result to `file`, or else to standard output.
pub fn emit(file: Option<&Path>, text: &str) -> anyhow::Result<()> {
    emit_parts(file, [text])
}

/// Writes a result of which only one part at a time need be in memory.
pub fn emit_parts(file: Option<&Path>, parts: impl IntoIterator<Item: AsRef<str>>) -> anyhow::Result<()> {
    let write = |target: &mut dyn Write| {
        let mut target = BufWriter::new(target);
        parts.into_iter().try_for_each(|part| target.write_all(part.as_ref().as_bytes()))?;
        target.flush()
    };
    let Some(file) = file else {
        return match write(&mut std::io::stdout()) {
            // A reader such as `head` has seen enough.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        };
    };
    File::create(file).and_then(|mut it| write(&mut it)).with_context(|| format!("cannot write {}", file.display()))
}

/// Prints an error or a warning.
pub fn complain(label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    // There is nowhere left to report a failure to.
    let _ = writeln!(std::io::stderr(), "{label}: {}", lines.join("\n"));
}

/// The text with its control characters spelled out, so that a page cannot drive the terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    shown
}

/// The text as XML character data or an attribute's value, without the characters that XML forbids.
pub fn escaped(text: &str) -> String {
    let allowed = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
