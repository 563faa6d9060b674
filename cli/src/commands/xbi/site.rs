//! The flags of a crawl in; a site that can be reached, and browsers to crawl it with, out.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use boxproof_conformance::browser::{Settings, Writes};
use boxproof_conformance::xbi::{self, Model, Plan, Scope, Viewport};
use boxproof_conformance::{Browser, Scripts, Server, is_local};
use boxproof_layout::Document;
use clap::value_parser;
use url::Url;

use crate::load::{self, Page};
use crate::output::complain;

/// The sides that a window may have, in pixels.
pub const SIDES: std::ops::RangeInclusive<i64> = 100..=10_000;

#[derive(clap::Args)]
pub struct Crawling {
    /// The first page: a URL, an HTML file, or a folder with an index.html
    #[arg(value_name = "URL")]
    start: PathBuf,
    /// How many clicks to go from the first page
    #[arg(long, value_name = "N", default_value = "2")]
    depth: usize,
    /// How many states to record at most
    #[arg(long, value_name = "N", default_value = "50", value_parser = value_parser!(u16).range(1..))]
    max_states: u16,
    /// The time for one crawl
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
    /// The time for one page to load
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = value_parser!(u32).range(1..))]
    page_timeout: u32,
    /// The window's height in pixels
    #[arg(long, default_value = "800", value_parser = value_parser!(u32).range(SIDES))]
    pub height: u32,
    /// Visit only addresses that contain this; * stands for any text
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
    /// Visit no address that contains this
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// A cookie for the first page's host
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    cookie: Vec<(String, String)>,
    /// What to put into the matching fields before each click
    #[arg(long, value_name = "SELECTOR=VALUE", value_parser = assignment)]
    fill: Vec<(String, String)>,
    /// First open this page, and submit the form that --fill fills in
    #[arg(long, value_name = "URL", requires = "fill")]
    login: Option<String>,
    /// Let only GET and HEAD requests through, as is always so for a site that is not local
    #[arg(long)]
    read_only: bool,
    /// Let every request through, even to a site that is not local. The crawl may then change its data
    #[arg(long, conflicts_with = "read_only")]
    allow_writes: bool,
    /// Let a local site load from other hosts
    #[arg(long)]
    network: bool,
    /// Get the browsers, or only the one named, from this WebDriver server, such as a Selenium Grid
    #[arg(long, value_name = "[NAME=]URL", value_delimiter = ',', value_parser = lender)]
    webdriver: Vec<Lender>,
}

/// A WebDriver server, and the browser that it is for unless it is for all.
#[derive(Clone)]
struct Lender {
    browser: Option<String>,
    url: Url,
}

fn lender(text: &str) -> Result<Lender, &'static str> {
    let named = text.split_once('=').filter(|(name, _)| !name.contains('/'));
    let url = Url::parse(named.map_or(text, |(_, url)| url).trim()).ok().filter(|url| url.scheme() == "http");
    Ok(Lender {
        browser: named.map(|(name, _)| name.trim().to_owned()),
        url: url.ok_or("expected an http:// address")?,
    })
}

/// Splits at the first `=` that is not within a selector's brackets.
fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let is_outside = |place: &usize| text[..*place].matches('[').count() == text[..*place].matches(']').count();
    let place = text.match_indices('=').map(|(place, _)| place).find(is_outside).filter(|place| *place > 0);
    place.map(|place| (text[..place].to_owned(), text[place + 1..].to_owned())).ok_or("expected a name, = and a value")
}

/// A site, which is served for as long as this lives if it is a folder.
pub struct Site<'a> {
    pub crawling: &'a Crawling,
    pub url: Url,
    served: Option<(Server, Url)>,
}

impl Crawling {
    pub fn open(&self) -> anyhow::Result<Site<'_>> {
        let path = match Page::named(&self.start) {
            Page::Remote(url) => return Ok(Site { crawling: self, url, served: None }),
            Page::File(path) if path.is_dir() => path.join("index.html"),
            Page::File(path) => path,
        };
        let unreadable = || format!("cannot read {}", path.display());
        let file =
            Url::from_file_path(path.canonicalize().with_context(unreadable)?).map_err(|()| anyhow!(unreadable()))?;
        let root = file.join(".")?;
        let server = Server::for_site(&root.to_file_path().map_err(|()| anyhow!(unreadable()))?, Scripts::Run)
            .with_context(unreadable)?;
        let url = Url::parse(&format!("http://127.0.0.1:{}/{}", server.port(), &file.path()[root.path().len()..]))?;
        Ok(Site { crawling: self, url, served: Some((server, root)) })
    }
}

impl Site<'_> {
    /// Starts the browser called `name`, or asks the WebDriver server for it.
    pub fn browser(&self, name: &str) -> anyhow::Result<Browser> {
        let network = self.crawling.network || !is_local(&self.url);
        let settings = Settings { network, screen: (1920, 1080), ..Settings::default() };
        let lenders = self.crawling.webdriver.iter();
        let willing = lenders.filter(|it| it.browser.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(name)));
        let mut browser = match willing.max_by_key(|lender| lender.browser.is_some()) {
            Some(lender) => Browser::connect(&lender.url, name, &settings)?,
            None => {
                let kind = name.parse().map_err(|cause| anyhow!("`{name}`: {cause}; others need --webdriver"))?;
                Browser::launch(&Settings { kind, ..settings })?
            }
        };
        browser.set_timeout(Duration::from_secs(self.crawling.page_timeout.into()))?;
        Ok(browser)
    }

    /// Crawls in a window of one width, and tells of the progress.
    pub fn crawl(&self, browser: &mut Browser, name: &str, width: u32, folder: &Path) -> anyhow::Result<Model> {
        let flags = self.crawling;
        let plan = Plan {
            url: self.url.clone(),
            viewport: Viewport { width, height: flags.height },
            depth: flags.depth,
            states: flags.max_states.into(),
            time: Duration::from_secs(flags.timeout.into()),
            scope: Scope { include: flags.include.clone(), exclude: flags.exclude.clone() },
            cookies: flags.cookie.clone(),
            fields: flags.fill.clone(),
            login: flags.login.as_ref().map(|login| self.url.join(login)).transpose().context("--login")?,
            writes: flags.read_only.then_some(Writes::Nowhere).or(flags.allow_writes.then_some(Writes::Anywhere)),
        };
        let progress = |news: &str| complain(&format!("{name} at {width} px"), news);
        xbi::crawl(browser, name, &plan, folder, &progress).with_context(|| format!("{name} cannot crawl {}", self.url))
    }

    /// The page at one of the site's addresses, as the layout model sees it.
    pub fn document(&self, url: &Url) -> anyhow::Result<Document> {
        let page = match &self.served {
            Some((_, root)) => Page::named(Path::new(root.join(&format!(".{}", url.path()))?.as_str())),
            None => Page::Remote(url.clone()),
        };
        let network = self.crawling.network;
        let root = self.served.as_ref().and_then(|(_, root)| root.to_file_path().ok());
        load::Browser { network, root, ..load::Browser::default() }.open(&page)
    }
}
