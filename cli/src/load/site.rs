//! Arguments in, the pages that they stand for out: folders, globs and sitemaps are expanded.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use boxproof_layout::style::Url;

use super::{Browser, Page, download, read};

/// The most that the sitemap protocol allows in one file.
const MOST_LISTED: usize = 50_000;
/// How many sitemaps an index may list.
const MOST_SITEMAPS: usize = 100;

impl Browser {
    /// The pages that an argument names, each with the folder that its root-relative URLs refer to.
    pub fn pages(&self, argument: &Path) -> anyhow::Result<Vec<(Page, Option<PathBuf>)>> {
        let (page, mut root) = (Page::named(argument), self.root.clone());
        let name = match &page {
            Page::File(path) => path.to_string_lossy(),
            Page::Remote(url) => url.path().into(),
        };
        let pages = match &page {
            Page::File(path) if path.is_dir() => {
                root.get_or_insert_with(|| path.clone());
                page.expanded()?
            }
            Page::File(path) if !path.exists() && name.contains(['*', '?', '[']) => {
                let found = glob::glob(&name).with_context(|| format!("{name} is not a valid pattern"))?;
                let files = found.collect::<Result<Vec<_>, _>>()?.into_iter().filter(|path| path.is_file());
                let pages: Vec<_> = files.map(Page::File).collect();
                ensure!(!pages.is_empty(), "no file matches {name}");
                pages
            }
            _ if name.to_ascii_lowercase().ends_with(".xml") => self.sitemap(&page, true)?,
            _ => vec![page],
        };
        Ok(pages.into_iter().map(|page| (page, root.clone())).collect())
    }

    /// The pages of a sitemap, or of all the sitemaps of an index. All of them are on the web.
    fn sitemap(&self, map: &Page, may_be_index: bool) -> anyhow::Result<Vec<Page>> {
        let bytes = match map {
            Page::File(path) => read(path),
            Page::Remote(url) => download(url, &self.credentials).map(|(_, bytes)| bytes),
        };
        let bytes = bytes.with_context(|| format!("cannot read {map}"))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let tree = roxmltree::Document::parse(&text).with_context(|| format!("{map} is not a sitemap"))?;
        let mut pages = Vec::new();
        for place in tree.root_element().children().flat_map(|entry| entry.children()) {
            if place.tag_name().name() == "loc" {
                let address = place.text().unwrap_or_default().trim();
                let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
                pages.push(Page::Remote(url.with_context(|| format!("{map}: `{address}` is not a web address"))?));
            }
        }
        ensure!(!pages.is_empty(), "{map} lists no page");
        if tree.root_element().tag_name().name() == "sitemapindex" {
            ensure!(may_be_index, "{map}: a sitemap index may not list another");
            ensure!(pages.len() <= MOST_SITEMAPS, "{map} lists more than {MOST_SITEMAPS} sitemaps");
            for inner in std::mem::take(&mut pages) {
                pages.extend(self.sitemap(&inner, false)?);
                ensure!(pages.len() <= MOST_LISTED, "{map} lists more than {MOST_LISTED} pages");
            }
        }
        ensure!(pages.len() <= MOST_LISTED, "{map} lists more than {MOST_LISTED} pages");
        Ok(pages)
    }
}
