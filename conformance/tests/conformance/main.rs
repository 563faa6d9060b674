//! Tests of the driver, the comparison and the generator. Those that need a browser are ignored by default.

mod browsers;
mod differences;
mod generator;
mod model;
mod prover;
mod serving;

use std::path::Path;
use std::sync::Arc;

use boxproof_layout::Document;
use boxproof_layout::style::Url;

fn document(html: &'static str) -> Document {
    let url = Url::parse("file:///page.html").unwrap();
    Document::load(&url, Arc::new(move |_: &Url| Ok(html.as_bytes().to_vec()))).unwrap()
}

/// Writes a file, and returns its URL.
fn write(folder: &Path, name: &str, text: &str) -> Url {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    Url::from_file_path(path).unwrap()
}
