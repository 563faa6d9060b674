//! The browser as a crawl uses it: a route in, the page at its end out.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Plan, scripts};
use crate::browser::{Error, Writes};
use crate::xbi::Node;
use crate::{Browser, is_local};

/// How long a click may take to open a page.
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
    /// Where writes may go after the login.
    writes: Writes,
    /// What the preloaded script is set for.
    chance: Option<Chance>,
}

impl<'a> Tab<'a> {
    /// Sets the browser up, and logs in.
    pub fn new(browser: &'a mut Browser, plan: &'a Plan) -> Result<Tab<'a>, Error> {
        let writes = plan.writes.unwrap_or(if is_local(&plan.url) { Writes::Local } else { Writes::Nowhere });
        let mut tab = Tab { browser, plan, writes, chance: None };
        tab.guard(&plan.url)?;
        tab.browser.resize(plan.viewport.width, plan.viewport.height)?;
        tab.browser.refuse_downloads()?;
        for (name, value) in &plan.cookies {
            tab.browser.set_cookie(&plan.url, name, value)?;
        }
        if let Some(login) = &plan.login {
            tab.log_in(login)?;
        }
        // There is nothing to stop if the browser reaches no other host. Without BiDi, `guard` has to do.
        let can_stray = tab.browser.settings().network && tab.browser.has_bidi();
        tab.browser.limit_writes(if writes == Writes::Local && !can_stray { Writes::Anywhere } else { writes })?;
        Ok(tab)
    }

    fn log_in(&mut self, page: &Url) -> Result<(), Error> {
        self.browser.limit_writes(Writes::Anywhere)?;
        self.preload(Chance::Usual, true)?;
        self.browser.navigate(page)?;
        self.settle()?;
        self.act(None)
    }

    /// Stops all writes from now on if the crawl has come to a page that may get none. This fails without BiDi.
    pub fn guard(&mut self, page: &Url) -> Result<(), Error> {
        if !self.writes.reach(page) {
            self.browser.limit_writes(Writes::Nowhere)?;
            if std::mem::replace(&mut self.writes, Writes::Nowhere) != Writes::Nowhere {
                self.chance = None;
            }
        }
        Ok(())
    }

    fn preload(&mut self, chance: Chance, is_login: bool) -> Result<(), Error> {
        let (seed, skew) = if chance == Chance::Usual { (123_456_789, 0) } else { (1_987_654_321, SKEW) };
        let argument =
            json!({"seed": seed, "skew": skew, "readOnly": self.writes == Writes::Nowhere, "isLogin": is_login});
        self.browser.preload(Some((scripts::PRELOAD, &argument)))
    }

    pub fn follow(&mut self, route: &Route, chance: Chance) -> Result<(), Error> {
        if self.chance.replace(chance) != Some(chance) {
            self.preload(chance, false)?;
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
        // A click may cut the answer off, with a dialog or a new page.
        let is_there: Option<bool> =
            self.browser.call(scripts::ACT, &json!({"xpath": xpath, "fields": self.plan.fields}))?;
        if is_there == Some(false) {
            return Err(Error::Script(format!("the page has no {}", xpath.unwrap_or("form with the fields to fill"))));
        }
        self.settle()
    }

    fn settle(&mut self) -> Result<(), Error> {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            let has_stayed = self.browser.take_stayed();
            match self.browser.call(scripts::SETTLE, &has_stayed.into()) {
                Ok(Some(true)) => return Ok(()),
                // A script is cut short when its page is left.
                Ok(_) | Err(Error::Refused { .. } | Error::Script(_)) => std::thread::sleep(Duration::from_millis(50)),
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
        self.chance = None;
        self.browser.preload(None)
    }
}
