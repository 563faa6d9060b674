//! What the user names in, loaded documents out.

#[cfg(feature = "http")]
mod http;

mod media;
mod render;
mod site;
pub mod watch;

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use boxproof_conformance::browser::{Credentials, Settings};
use boxproof_layout::Document;
use boxproof_layout::style::{Environment, Loader, Url};
use boxproof_text::Installed;

/// The size of the largest file that is read.
const MOST_MEBIBYTES: u64 = 64;

/// The flags that say how pages are loaded.
#[derive(Clone, Default, clap::Args)]
pub struct Browser {
    /// Use the fonts in this folder in place of the installed ones
    #[arg(long, value_name = "DIR")]
    pub fonts: Option<PathBuf>,
    /// What `device-width` and `device-height` see [default: the window]
    #[arg(long, value_name = "WxH", value_parser = screen)]
    pub screen: Option<(f32, f32)>,
    /// Let local pages download the style sheets, fonts and images that they link to
    #[arg(long)]
    pub network: bool,
    /// A discrete media feature, such as prefers-color-scheme=dark; `check` takes `any` for each value in turn
    #[arg(long, value_name = "NAME=VALUE", value_parser = media::feature)]
    pub media: Vec<(String, String)>,
    /// Put the elements that a selector matches into its last state, such as 'nav li:hover'
    #[arg(long, value_name = "SELECTOR:STATE")]
    pub state: Vec<String>,
    /// The folder that root-relative URLs such as /main.css refer to.
    #[arg(skip)]
    pub root: Option<PathBuf>,
    #[arg(skip)]
    pub credentials: Credentials,
    /// The style sheets and fonts of the pages so far.
    #[arg(skip)]
    pub cache: boxproof_layout::style::LoadCache,
    /// Whether the markup is what Chromium has once the scripts have run.
    #[arg(skip)]
    pub runs_scripts: bool,
}

fn screen(text: &str) -> Result<(f32, f32), &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side: &f32| side.is_finite() && *side > 0.0);
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("expected a width and a height, such as 800x600")
}

impl Browser {
    /// The fonts and the screen.
    pub fn environment(&self) -> anyhow::Result<Environment> {
        if let Some(folder) = &self.fonts {
            ensure!(folder.is_dir(), "--fonts: {} is not a folder", folder.display());
        }
        let fonts = self.fonts.clone().map_or(Installed::System, Installed::Directory);
        Ok(Environment {
            screen: self.screen,
            fonts,
            features: self.media.clone(),
            states: self.state.clone(),
            cache: self.cache.clone(),
        })
    }

    /// Starts Chromium with these fonts, this screen and these headers.
    pub fn launch(&self, settings: Settings) -> anyhow::Result<boxproof_conformance::Browser> {
        let screen = self.screen.map_or(settings.screen, |(width, height)| (width as u32, height as u32));
        let mut chromium =
            boxproof_conformance::Browser::launch(&Settings { fonts: self.fonts.clone(), screen, ..settings })?;
        if !self.credentials.headers.is_empty() {
            chromium.add_headers(self.credentials.clone())?;
        }
        Ok(chromium)
    }

    /// The file at a URL. One outside the root came from a root-relative URL, if the root has it.
    fn file(&self, url: &Url) -> Option<PathBuf> {
        let path = url.to_file_path().ok()?;
        let within = |root: &PathBuf| {
            let root = std::path::absolute(root).ok()?;
            let steps = path.components().filter(|step| matches!(step, Component::Normal(_)));
            Some(root.join(PathBuf::from_iter(steps)))
                .filter(|it| !(path.starts_with(&root) && path.exists()) && it.exists())
        };
        self.root.as_ref().and_then(within).or(Some(path))
    }

    /// A `file:` URL as a path, from the current folder if it is in there. Any other URL is left as it is.
    pub fn familiar(&self, address: &str) -> String {
        let file = Url::parse(address).ok().filter(|url| url.scheme() == "file").and_then(|url| self.file(&url));
        let Some(file) = file else { return address.to_owned() };
        file.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(&file).display().to_string()
    }

    /// Loads a page with its style sheets.
    pub fn open(&self, page: &Page) -> anyhow::Result<Document> {
        let environment = self.environment()?;
        let (url, mut access) = match page {
            Page::File(path) => {
                let absolute = std::path::absolute(path).with_context(|| format!("cannot read {page}"))?;
                let url = Url::from_file_path(absolute).map_err(|()| anyhow!("cannot read {page}"))?;
                // Parsing resolves the `..` steps that `absolute` keeps.
                (
                    Url::parse(url.as_str())?,
                    Access { files: true, network: self.network, page: None, browser: self.clone() },
                )
            }
            Page::Remote(url) => {
                let (url, bytes) = download(url, &self.credentials).with_context(|| format!("cannot read {page}"))?;
                (url.clone(), Access { files: false, network: true, page: Some((url, bytes)), browser: self.clone() })
            }
        };
        if self.runs_scripts {
            if let Page::File(path) = page {
                read(path).with_context(|| format!("cannot read {page}"))?;
                access.browser.root = self.root.clone().or_else(|| Some(url.to_file_path().ok()?.parent()?.to_owned()));
            }
            access.page =
                Some((url.clone(), access.browser.rendered(&url).with_context(|| format!("cannot render {page}"))?));
        }
        Ok(Document::load_with(&url, Arc::new(access), &environment)?)
    }
}

/// The `file:` URL whose path is that of `page` from `root`, if the page is in there.
pub fn address_within(root: &Path, page: &Url) -> Option<Url> {
    let root = Url::parse(Url::from_directory_path(std::path::absolute(root).ok()?).ok()?.as_str()).ok()?;
    Url::parse(&format!("file:///{}", page.as_str().strip_prefix(root.as_str())?)).ok()
}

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

/// What one page may read.
struct Access {
    files: bool,
    network: bool,
    browser: Browser,
    /// The page itself, if it was rendered, or downloaded to learn where its redirects end.
    page: Option<(Url, Vec<u8>)>,
}

impl Loader for Access {
    fn load(&self, url: &Url) -> io::Result<Vec<u8>> {
        match (url.scheme(), &self.page) {
            (_, Some((page, bytes))) if page == url => Ok(bytes.clone()),
            ("file", _) if !self.files => Err(io::Error::other("a remote page may not read local files")),
            ("file", _) => read(&self.browser.file(url).ok_or_else(|| io::Error::other("it is on another machine"))?),
            ("http" | "https", _) if self.network => Ok(download(url, &self.browser.credentials)?.1),
            ("http" | "https", _) => Err(io::Error::other("a local page downloads nothing without --network")),
            (scheme, _) => Err(io::Error::other(format!("`{scheme}:` URLs are not supported"))),
        }
    }
}

/// The bytes of a regular file. A pipe or a device might never end.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    watch::note(path);
    read_unwatched(path)
}

fn read_unwatched(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    read_all(std::fs::File::open(path)?, metadata.len())
}

/// All that a source has, unless that is too much. `expected` only saves allocations.
fn read_all(source: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let most = MOST_MEBIBYTES << 20;
    let mut bytes = Vec::with_capacity(expected.min(most) as usize);
    match source.take(most + 1).read_to_end(&mut bytes)? as u64 {
        length if length > most => Err(io::Error::other(format!("it is larger than {MOST_MEBIBYTES} MiB"))),
        _ => Ok(bytes),
    }
}

/// The text of one of the user's files: UTF-8, or what its byte-order mark says.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

#[cfg(feature = "http")]
use http::download;

#[cfg(not(feature = "http"))]
fn download(_: &Url, _: &Credentials) -> io::Result<(Url, Vec<u8>)> {
    Err(io::Error::other("boxproof was built without its `http` feature"))
}
