//! What an argument names: a file, a folder of them, or a URL.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use boxproof_layout::style::Url;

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

    /// The page itself or, for a folder, the HTML files at any depth in it, in order of their paths.
    pub fn expanded(self) -> anyhow::Result<Vec<Page>> {
        let Page::File(root) = &self else { return Ok(vec![self]) };
        if !root.is_dir() {
            return Ok(vec![self]);
        }
        let (mut folders, mut files) = (vec![root.clone()], Vec::new());
        while let Some(folder) = folders.pop() {
            watch::note(&folder);
            let entries = std::fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
            for entry in entries.with_context(|| format!("cannot read {}", folder.display()))? {
                let path = entry.path();
                // A link to a folder is not followed, since it may lead in a circle.
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(path);
                } else if path
                    .extension()
                    .is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"))
                {
                    files.push(path);
                }
            }
        }
        ensure!(!files.is_empty(), "there is no HTML file in {self}");
        files.sort();
        Ok(files.into_iter().map(Page::File).collect())
    }
}

impl std::fmt::Display for Page {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Page::File(path) => path.display().fmt(f),
            Page::Remote(url) => url.fmt(f),
        }
    }
}
