//! The browser as a crawl uses it: a route in, the page at its end out.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Plan, is_local, scripts};
use crate::Browser;
use crate::browser::{Error, Preload, Writes};
use crate::xbi::Node;

/// How long a click may take to open a page. A download, or an answer without content, never does.
const PATIENCE: Duration = Duration::from_secs(10);
/// How far the clock is put forward for a second load, in milliseconds: its minutes and seconds both change.
const SKEW: u32 = 67_300;

/// A page as it is now.
#[derive(Deserialize)]
pub(super) struct Capture {
    pub url: String,
    /// Whether it is the browser's page for a failed request.
    pub is_error: bool,
    pub nodes: Vec<Node>,
    pub actions: Vec<Action>,
}

/// Something to click.
#[derive(Clone, Deserialize)]
pub(super) struct Action {
    pub xpath: String,
    pub href: Option<String>,
    pub text: String,
}

/// The way to a state: an address, and the XPaths to click there.
#[derive(Clone)]
pub(super) struct Route {
    pub entry: Url,
    pub clicks: Vec<String>,
}

/// Which random numbers and which clock a page gets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chance {
    Usual,
    Other,
}

pub(super) struct Tab<'a> {
    pub browser: &'a mut Browser,
    plan: &'a Plan,
    preload: Option<(Chance, Preload)>,
}

impl<'a> Tab<'a> {
    /// Sets the browser up, and logs in.
    pub fn new(browser: &'a mut Browser, plan: &'a Plan) -> Result<Tab<'a>, Error> {
        browser.resize(plan.viewport.width, plan.viewport.height)?;
        browser.refuse_downloads()?;
        for (name, value) in &plan.cookies {
            browser.set_cookie(&plan.url, name, value)?;
        }
        let mut tab = Tab { browser, plan, preload: None };
        if let Some(login) = &plan.login {
            tab.browser.limit_writes(Writes::Anywhere)?;
            tab.browser.navigate(login)?;
            tab.settle()?;
            tab.act(None)?;
        }
        let writes = match (tab.is_read_only(), tab.browser.settings().network) {
            (true, _) => Writes::Nowhere,
            (false, true) => Writes::Local,
            // The browser reaches no other host.
            (false, false) => Writes::Anywhere,
        };
        tab.browser.limit_writes(writes)?;
        Ok(tab)
    }

    fn is_read_only(&self) -> bool {
        self.plan.read_only || !is_local(&self.plan.url)
    }

    pub fn follow(&mut self, route: &Route, chance: Chance) -> Result<(), Error> {
        if self.preload.as_ref().is_none_or(|(current, _)| *current != chance) {
            self.unload()?;
            let (seed, skew) = if chance == Chance::Usual { (123_456_789, 0) } else { (1_987_654_321, SKEW) };
            let argument = json!({"seed": seed, "skew": skew, "readOnly": self.is_read_only()});
            self.preload = Some((chance, self.browser.preload(scripts::PRELOAD, &argument)?));
        }
        if self.plan.login.is_none() {
            // The page may be one that has hung, which the navigation below leaves.
            let _ = self.browser.call::<()>(scripts::FORGET, &Value::Null);
        }
        if route.entry.fragment().is_some() {
            // Otherwise the page would only scroll.
            self.browser.navigate(&Url::parse("about:blank").map_err(|error| Error::Script(error.to_string()))?)?;
        }
        self.browser.navigate(&route.entry)?;
        self.settle()?;
        route.clicks.iter().try_for_each(|xpath| self.act(Some(xpath)))
    }

    /// Clicks an element or, without one, submits the form whose fields are given.
    pub fn act(&mut self, xpath: Option<&str>) -> Result<(), Error> {
        if !self.browser.call::<bool>(scripts::ACT, &json!({"xpath": xpath, "fields": self.plan.fields}))? {
            return Err(Error::Script(format!("the page has no {}", xpath.unwrap_or("form with the fields to fill"))));
        }
        self.settle()
    }

    fn settle(&mut self) -> Result<(), Error> {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            match self.browser.call(scripts::SETTLE, &Value::Null) {
                Ok(true) => return Ok(()),
                // A script is cut short when its page is left.
                Ok(false) | Err(Error::Refused { .. } | Error::Script(_)) => {
                    std::thread::sleep(Duration::from_millis(50))
                }
                Err(error) => return Err(error),
            }
        }
        Err(Error::Timeout { method: "loading a page", limit: PATIENCE })
    }

    pub fn capture(&mut self) -> Result<Capture, Error> {
        self.browser.call(scripts::CAPTURE, &Value::Null)
    }

    /// Takes the crawl's script out of later pages.
    pub fn unload(&mut self) -> Result<(), Error> {
        self.preload.take().map_or(Ok(()), |(_, preload)| self.browser.remove_preload(preload))
    }
}
