//! A page's URL in, that page open in Chromium out. With `--render` its scripts run, and leave the markup to check.

use std::path::{Path, PathBuf};

use anyhow::Context;
use boxproof_conformance::browser::Settings;
use boxproof_conformance::{Browser as Chromium, Scripts, Server};
use boxproof_layout::style::Url;
use serde_json::Value;

use super::Browser;

/// The window in which `--render` takes the markup.
const WINDOW: (u32, u32) = (1280, 800);

const SERIALIZE: &str = include_str!("serialize.js");

/// A page that is open in Chromium. Its files are served for as long as this lives.
pub struct Visit {
    /// What its scripts have left, if they ran.
    markup: Option<String>,
    _server: Option<Server>,
}

impl Browser {
    /// Starts Chromium with these fonts, this screen and these headers.
    pub fn launch(&self, settings: Settings) -> anyhow::Result<Chromium> {
        let screen = self.screen.map_or(settings.screen, |(width, height)| (width as u32, height as u32));
        let mut chromium = Chromium::launch(&Settings { fonts: self.fonts.clone(), screen, ..settings })?;
        if !self.credentials.headers.is_empty() {
            chromium.add_headers(self.credentials.clone())?;
        }
        Ok(chromium)
    }

    /// Opens a page. One under the root is served from there, so that its root-relative URLs work.
    pub fn visit(&self, chromium: &mut Chromium, url: &Url) -> anyhow::Result<Visit> {
        let scripts = if self.runs_scripts { Scripts::Run } else { Scripts::Blocked };
        let site = self.root_of(url).and_then(|root| Some((address_within(&root, url)?, root)));
        // A page's scripts can read what is served, so that is the root and no more.
        anyhow::ensure!(site.is_some() || !self.runs_scripts || url.scheme() != "file", "it is outside the root");
        let server = match &site {
            Some((_, root)) => Some(Server::for_site(root, scripts)),
            None => (url.scheme() == "file").then(Server::for_files),
        };
        let server = server.transpose().context("cannot serve the page")?;
        let within = site.as_ref().map_or(url, |(within, _)| within);
        let mut address = server.as_ref().map_or_else(|| url.clone(), |server| server.address_of(within));
        if self.runs_scripts && site.is_some() && address.path().ends_with("/index.html") {
            // A router in the page knows it by its folder.
            address = address.join(".")?;
        }
        chromium.navigate(&address)?;
        let mut markup = self.runs_scripts.then(|| chromium.call::<String>(SERIALIZE, &Value::Null)).transpose()?;
        if let Some(markup) = markup.as_mut().filter(|_| site.is_some()) {
            *markup = markup.replace(address.join("/")?.as_str(), "/");
        }
        Ok(Visit { markup, _server: server })
    }

    /// The markup as UTF-8, with a byte-order mark that overrules what the page says of its encoding.
    pub(super) fn rendered(&self, url: &Url) -> anyhow::Result<Vec<u8>> {
        let (network, media) = (self.may_download(url), self.media.clone());
        let mut chromium = self.launch(Settings { network, media, ..Settings::default() })?;
        chromium.resize(WINDOW.0, WINDOW.1)?;
        Ok(format!("\u{feff}{}", self.visit(&mut chromium, url)?.markup.unwrap_or_default()).into_bytes())
    }

    /// The root of a page's site. A local page whose scripts run always has one.
    pub(super) fn root_of(&self, page: &Url) -> Option<PathBuf> {
        let folder = || page.join(".").ok().filter(|it| it.scheme() == "file")?.to_file_path().ok();
        self.root.clone().or_else(|| folder().filter(|_| self.runs_scripts))
    }
}

/// The `file:` URL whose path is that of `page` from `root`, if the page is in there.
fn address_within(root: &Path, page: &Url) -> Option<Url> {
    let root = Url::parse(Url::from_directory_path(std::path::absolute(root).ok()?).ok()?.as_str()).ok()?;
    Url::parse(&format!("file:///{}", page.as_str().strip_prefix(root.as_str())?)).ok()
}
