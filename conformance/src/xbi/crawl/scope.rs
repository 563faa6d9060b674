//! Which addresses a crawl may visit.

use url::Url;

/// Files that browsers download or show in viewers of their own.
const NOT_PAGES: &[&str] = &[
    "7z", "csv", "deb", "dmg", "doc", "docx", "exe", "gif", "gz", "ics", "jpeg", "jpg", "json", "mp3", "mp4", "pdf",
    "png", "ppt", "pptx", "rss", "svg", "tar", "txt", "webm", "webp", "xls", "xlsx", "xml", "zip",
];

/// Patterns of addresses. One matches any part of an address, and `*` stands for any text.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// If there are any, an address must match one. One with `://` may lead off the first page's origin.
    pub include: Vec<String>,
    /// An address must match none.
    pub exclude: Vec<String>,
}

impl Scope {
    /// Whether a crawl whose first page is `start` may visit `url`.
    pub fn admits(&self, start: &Url, url: &Url) -> bool {
        let extension = url.path().rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        let is_page =
            matches!(url.scheme(), "http" | "https") && !extension.is_some_and(|it| NOT_PAGES.contains(&&*it));
        let is_home = url.origin() == start.origin();
        let includes = |pattern: &String| match pattern.split_once("://") {
            // It is anchored, or any site could get in by naming the pattern in its query.
            Some(_) => url.as_str().starts_with(pattern.split('*').next().unwrap_or("")) && matches(pattern, url),
            None => is_home && matches(pattern, url),
        };
        let is_included =
            (is_home && (self.include.is_empty() || url.path() == start.path())) || self.include.iter().any(includes);
        is_page && is_included && !self.exclude.iter().any(|pattern| matches(pattern, url))
    }
}

fn matches(pattern: &str, url: &Url) -> bool {
    pattern.split('*').try_fold(url.as_str(), |rest, part| Some(rest.split_once(part)?.1)).is_some()
}
