//! What an argument names: a file, a folder of them, or a URL.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use boxproof_layout::style::Url;
use walkdir::WalkDir;

use super::watch;

/// Where a page is.
pub enum Page {
    /// On this machine.
    File(PathBuf),
    /// On a web server.
    Remote(Url),
}

impl Page {
    /// The page that an argument names.
    pub fn named(argument: &Path) -> Page {
        match argument.to_str().and_then(|text| Url::parse(text).ok()) {
            Some(url) if matches!(url.scheme(), "http" | "https") => Page::Remote(url),
            Some(url) if url.scheme() == "file" => Page::File(url.to_file_path().unwrap_or_else(|()| argument.into())),
            _ => Page::File(argument.into()),
        }
    }

    /// The page itself or, for a folder, the pages in it.
    pub fn expanded(self) -> anyhow::Result<Vec<Page>> {
        match self {
            Page::File(folder) if folder.is_dir() => Ok(pages_in(&folder)?.into_iter().map(Page::File).collect()),
            page => Ok(vec![page]),
        }
    }
}

/// The HTML files at any depth in a folder, in order of their paths. A link to a folder is not followed.
pub fn pages_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let is_html = |end: &OsStr| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("htm");
    let mut files = Vec::new();
    watch::note(folder);
    for entry in WalkDir::new(folder).min_depth(1) {
        let entry = entry.map_err(|error| anyhow!("cannot read {}: {error}", folder.display()))?;
        if entry.file_type().is_dir() {
            watch::note(entry.path());
        } else if entry.path().extension().is_some_and(is_html) {
            files.push(entry.into_path());
        }
    }
    ensure!(!files.is_empty(), "there is no HTML file in {}", folder.display());
    files.sort();
    Ok(files)
}

impl std::fmt::Display for Page {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Page::File(path) => path.display().fmt(f),
            Page::Remote(url) => url.fmt(f),
        }
    }
}
