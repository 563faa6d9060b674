//! What the user names in, loaded documents out.

mod chromium;
mod file;
#[cfg(feature = "http")]
mod http;
mod media;
mod page;
mod site;
pub mod watch;

use std::io;
use std::path::{Component, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use boxproof_conformance::browser::Credentials;
use boxproof_layout::Document;
use boxproof_layout::style::{Environment, Loader, Url};
use boxproof_text::Installed;

pub use self::file::{read, read_text};
pub use self::page::{Page, pages_in};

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

    /// Whether the page at `url` may download what it links to.
    pub fn may_download(&self, url: &Url) -> bool {
        self.network || url.scheme() != "file"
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
        let unreadable = || format!("cannot read {page}");
        let (url, mut bytes) = match page {
            Page::File(path) => {
                let absolute = std::path::absolute(path).with_context(unreadable)?;
                let url = Url::from_file_path(absolute).map_err(|()| anyhow!(unreadable()))?;
                // Parsing resolves the `..` steps that `absolute` keeps.
                (Url::parse(url.as_str())?, None)
            }
            Page::Remote(url) => {
                download(url, &self.credentials).map(|(url, bytes)| (url, Some(bytes))).with_context(unreadable)?
            }
        };
        if self.runs_scripts {
            if let Page::File(path) = page {
                read(path).with_context(unreadable)?;
            }
            bytes = Some(self.rendered(&url).with_context(|| format!("cannot render {page}"))?);
        }
        let access = Access { browser: Browser { root: self.root_of(&url), ..self.clone() }, page: url.clone(), bytes };
        Ok(Document::load_with(&url, Arc::new(access), &environment)?)
    }
}

/// What one page may read.
struct Access {
    browser: Browser,
    page: Url,
    /// The page itself, if it was rendered, or downloaded to learn where its redirects end.
    bytes: Option<Vec<u8>>,
}

impl Loader for Access {
    fn load(&self, url: &Url) -> io::Result<Vec<u8>> {
        match (url.scheme(), &self.bytes) {
            (_, Some(bytes)) if *url == self.page => Ok(bytes.clone()),
            ("file", _) if self.page.scheme() != "file" => {
                Err(io::Error::other("a remote page may not read local files"))
            }
            ("file", _) => read(&self.browser.file(url).ok_or_else(|| io::Error::other("it is on another machine"))?),
            ("http" | "https", _) if self.browser.may_download(&self.page) => {
                Ok(download(url, &self.browser.credentials)?.1)
            }
            ("http" | "https", _) => Err(io::Error::other("a local page downloads nothing without --network")),
            (scheme, _) => Err(io::Error::other(format!("`{scheme}:` URLs are not supported"))),
        }
    }
}

#[cfg(feature = "http")]
use http::download;

#[cfg(not(feature = "http"))]
fn download(_: &Url, _: &Credentials) -> io::Result<(Url, Vec<u8>)> {
    Err(io::Error::other("boxproof was built without its `http` feature"))
}
