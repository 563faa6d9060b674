//! What a page may do and what it starts with: requests, downloads, cookies and scripts that run before its own.

use serde_json::{Value, json};
use url::Url;

use super::{Browser, Error};
use crate::xbi::is_local;

/// Where requests other than GET and HEAD may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writes {
    /// To any host.
    Anywhere,
    /// To this machine.
    Local,
    /// To none.
    Nowhere,
}

impl Writes {
    /// Whether a request, as BiDi describes it, may go out.
    pub(super) fn allows(self, request: &Value) -> bool {
        let goes_here =
            || request["url"].as_str().and_then(|url| Url::parse(url).ok()).is_some_and(|url| is_local(&url));
        matches!(request["method"].as_str(), Some("GET" | "HEAD"))
            || self == Writes::Anywhere
            || (self == Writes::Local && goes_here())
    }
}

/// A script that runs in each new page.
pub struct Preload(Value);

impl Browser {
    /// Makes requests fail that may change data elsewhere than `writes` allows.
    pub fn limit_writes(&mut self, writes: Writes) -> Result<(), Error> {
        let connection = &mut self.session.connection;
        if connection.writes.is_none() && writes == Writes::Anywhere {
            return Ok(());
        }
        if connection.writes.replace(writes).is_none() {
            connection.command("session.subscribe", json!({"events": ["network.beforeRequestSent"]}))?;
            connection.command("network.addIntercept", json!({"phases": ["beforeRequestSent"]}))?;
        }
        Ok(())
    }

    /// Keeps pages from saving files, if the browser knows the command for that.
    pub fn refuse_downloads(&mut self) -> Result<(), Error> {
        let denied = json!({"downloadBehavior": {"type": "denied"}});
        match self.session.connection.command("browser.setDownloadBehavior", denied) {
            Ok(_) | Err(Error::Refused { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Sets a cookie for the host of `url`.
    pub fn set_cookie(&mut self, url: &Url, name: &str, value: &str) -> Result<(), Error> {
        let cookie =
            json!({"name": name, "value": {"type": "string", "value": value}, "domain": url.host_str(), "path": "/"});
        self.session.connection.command("storage.setCookie", json!({"cookie": cookie})).map(drop)
    }

    /// Has a JavaScript function called in each new page, among the page's own objects and before its scripts.
    pub fn preload(&mut self, function: &str, argument: &Value) -> Result<Preload, Error> {
        let parameters = json!({"functionDeclaration": format!("() => ({function})({argument})")});
        Ok(Preload(self.session.connection.command("script.addPreloadScript", parameters)?["script"].take()))
    }

    /// Undoes [`Browser::preload`].
    pub fn remove_preload(&mut self, preload: Preload) -> Result<(), Error> {
        self.session.connection.command("script.removePreloadScript", json!({"script": preload.0})).map(drop)
    }
}
