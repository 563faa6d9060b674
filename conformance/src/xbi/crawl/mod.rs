//! A browser and a [`Plan`] in, a stored [`Model`] out. States are explored breadth first, in document order.

mod scope;
mod scripts;
mod tab;
mod variation;

use std::path::Path;
use std::time::{Duration, Instant};

use url::Url;

pub use self::scope::Scope;
use self::tab::{Action, Capture, Chance, Route, Tab};
use super::model::FORMAT;
use super::{Error, Model, State, Transition, Viewport};
use crate::image::Image;
use crate::{Browser, browser};

/// What to crawl, and how far.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The first page.
    pub url: Url,
    /// The size of the window.
    pub viewport: Viewport,
    /// How many clicks away from the first page a state may be.
    pub depth: usize,
    /// How many states are recorded at most.
    pub states: usize,
    /// No click is tried after so long.
    pub time: Duration,
    /// Where it may go.
    pub scope: Scope,
    /// Names and values of cookies for the first page's host.
    pub cookies: Vec<(String, String)>,
    /// Selectors of fields, with the values that they get before each click.
    pub fields: Vec<(String, String)>,
    /// A page whose form is filled in and submitted first.
    pub login: Option<Url>,
    /// Where requests other than GET and HEAD may go: by default, from a local site to this machine, and else nowhere.
    pub writes: Option<browser::Writes>,
}

/// What is needed to go on from a state.
#[derive(Clone)]
struct Lead {
    route: Route,
    depth: usize,
    actions: Vec<Action>,
}

struct Crawl<'a> {
    tab: Tab<'a>,
    plan: &'a Plan,
    model: Model,
    /// One for each state.
    leads: Vec<Lead>,
    /// Where the first page really is, after any redirection.
    home: Url,
    progress: &'a dyn Fn(&str),
    /// The first reason why something was left out.
    gap: Option<String>,
}

/// Crawls a site into `folder`. The model there is brought up to date with each state, and says that it is partial
/// until the crawl ends. Once the first page is recorded, a failure of the browser only makes the model partial.
pub fn crawl(
    browser: &mut Browser,
    name: &str,
    plan: &Plan,
    folder: &Path,
    progress: &dyn Fn(&str),
) -> Result<Model, Error> {
    std::fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))?;
    let model = Model {
        format: FORMAT,
        browser: name.to_owned(),
        url: Some(plan.url.to_string()),
        viewport: plan.viewport,
        start: "s0".to_owned(),
        partial: Some("the crawl was interrupted".to_owned()),
        folder: folder.to_owned(),
        ..Model::default()
    };
    let (deadline, mut tab) = (Instant::now() + plan.time, Tab::new(browser, plan)?);
    let route = Route { entry: plan.url.clone(), clicks: Vec::new() };
    tab.follow(&route, Chance::Usual)?;
    let first = tab.capture()?;
    let home = Url::parse(&first.url).ok().filter(|_| !first.is_error);
    let home = home.ok_or(browser::Error::Refused { method: "loading a page", message: "it shows an error".into() })?;
    tab.guard(&home)?;
    let mut crawl = Crawl { tab, plan, model, leads: Vec::new(), home, progress, gap: None };
    crawl.record(first, route, 0)?;
    match crawl.explore(deadline).and_then(|()| Ok(crawl.tab.unload()?)) {
        Err(Error::Browser(error)) => crawl.gap = Some(error.to_string()),
        outcome => outcome?,
    }
    crawl.model.partial = crawl.gap;
    crawl.model.save()?;
    Ok(crawl.model)
}

impl Crawl<'_> {
    fn explore(&mut self, deadline: Instant) -> Result<(), Error> {
        let mut from = 0;
        while let Some(lead) = self.leads.get(from).filter(|lead| lead.depth < self.plan.depth).cloned() {
            let (mut is_there, mut is_complete) = (false, true);
            for action in &lead.actions {
                if Instant::now() > deadline {
                    self.gap = Some(format!("it reached the limit of {} s", self.plan.time.as_secs_f64()));
                    return Ok(());
                }
                let to = match self.try_click(&lead, action, is_there) {
                    Err(Error::Browser(error)) if !matches!(error, browser::Error::Connection(_)) => {
                        let gap = format!("a click on {} in s{from} failed: {error}", action.xpath);
                        (self.progress)(&gap);
                        self.gap.get_or_insert(gap);
                        None
                    }
                    outcome => outcome?,
                };
                // A click that showed nothing may still have changed something, so only a link's is trusted.
                is_there = to == Some(from) && action.href.is_some();
                is_complete &= to.is_some();
                self.model.transitions.extend(to.map(|to| Transition {
                    from: format!("s{from}"),
                    to: format!("s{to}"),
                    action: "click".to_owned(),
                    xpath: action.xpath.clone(),
                    text: action.text.clone(),
                }));
            }
            // Without BiDi, the click handlers that a page adds as it loads stay unknown.
            self.model.states[from].unexplored = !is_complete || !self.tab.browser.has_bidi();
            self.model.save()?;
            from += 1;
        }
        Ok(())
    }

    /// The state that a click leads to, unless it is one too many.
    fn try_click(&mut self, lead: &Lead, action: &Action, is_there: bool) -> Result<Option<usize>, Error> {
        if !is_there {
            self.tab.follow(&lead.route, Chance::Usual)?;
        }
        self.tab.act(Some(&action.xpath))?;
        let mut capture = self.tab.capture()?;
        let url =
            Url::parse(&capture.url).ok().filter(|url| !capture.is_error && self.plan.scope.admits(&self.home, url));
        match &url {
            Some(url) => self.tab.guard(url)?,
            None => (capture.nodes, capture.actions) = Default::default(),
        }
        let page = |url: &str| url.split('#').next().map(str::to_owned);
        let is_known = |state: &State| {
            state.url.as_deref().and_then(page) == page(&capture.url)
                && variation::is_same(&state.nodes, &capture.nodes)
        };
        if let Some(known) = self.model.states.iter().position(is_known) {
            return Ok(Some(known));
        }
        if self.model.states.len() >= self.plan.states {
            self.gap.get_or_insert(format!("it reached the limit of {} states", self.plan.states));
            return Ok(None);
        }
        let is_plain_link = |url: &Url| {
            action.href.as_deref() == Some(url.as_str()) && page(url.as_str()) != page(lead.route.entry.as_str())
        };
        let route = match url.filter(|url| lead.route.clicks.is_empty() && is_plain_link(url)) {
            Some(entry) => Route { entry, clicks: Vec::new() },
            None => {
                let mut route = lead.route.clone();
                route.clicks.push(action.xpath.clone());
                route
            }
        };
        self.record(capture, route, lead.depth + 1).map(Some)
    }

    /// Adds the state that the browser shows. It is loaded a second time, to see what varies.
    fn record(&mut self, capture: Capture, route: Route, depth: usize) -> Result<usize, Error> {
        let Capture { url, mut nodes, mut actions, .. } = capture;
        let (index, mut screenshot) = (self.leads.len(), None);
        (self.progress)(&format!("state {}: {url}", index + 1));
        if !nodes.is_empty() {
            let (first, name) = (self.tab.browser.screenshot()?, format!("s{index}.png"));
            self.tab.follow(&route, Chance::Other)?;
            let (again, second) = (self.tab.capture()?, self.tab.browser.screenshot()?);
            let path = self.model.folder.join(&name);
            let decode = |png: &[u8]| Image::decode(png).map_err(|cause| Error::file(&path, cause));
            let images = if first == second { None } else { Some([decode(&first)?, decode(&second)?]) };
            variation::mark(&mut nodes, &again.nodes, images);
            std::fs::write(&path, first).map_err(|error| Error::file(&path, error))?;
            screenshot = Some(name);
        }
        let may_follow = |href: &str| {
            Url::parse(href).is_ok_and(|url| url.scheme() == "javascript" || self.plan.scope.admits(&self.home, &url))
        };
        actions.retain(|action| action.href.as_deref().is_none_or(may_follow));
        self.leads.push(Lead { route, depth, actions });
        self.model.states.push(State { id: format!("s{index}"), url: Some(url), screenshot, unexplored: true, nodes });
        self.model.save()?;
        Ok(index)
    }
}
