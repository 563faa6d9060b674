//! What a browser is asked to do, whichever version of WebDriver carries it.

use std::time::Duration;

use base64::Engine;
use serde_json::Value;
use url::Url;

use super::{Credentials, Error};
use crate::is_local;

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
    /// Whether they may go to an address.
    pub fn reach(self, url: &Url) -> bool {
        self == Writes::Anywhere || (self == Writes::Local && is_local(url))
    }

    /// Whether a request, as BiDi describes it, may go out.
    pub(super) fn allows(self, request: &Value) -> bool {
        let url = || Url::parse(request["url"].as_str()?).ok();
        matches!(request["method"].as_str(), Some("GET" | "HEAD")) || url().is_some_and(|url| self.reach(&url))
    }
}

/// One tab. The methods are those of [`Browser`](super::Browser).
pub(super) trait Protocol: Send {
    fn set_timeout(&mut self, timeout: Duration) -> Result<(), Error>;
    fn resize(&mut self, width: u32, height: u32) -> Result<(), Error>;
    fn navigate(&mut self, url: &Url) -> Result<(), Error>;
    /// Calls an asynchronous function from text to text.
    fn call(&mut self, function: &str, argument: &str) -> Result<String, Error>;
    fn screenshot(&mut self) -> Result<Vec<u8>, Error>;
    fn window_screenshot(&mut self) -> Result<Vec<u8>, Error>;
    fn add_headers(&mut self, credentials: Credentials) -> Result<(), Error>;
    fn set_cookie(&mut self, url: &Url, name: &str, value: &str) -> Result<(), Error>;
    /// Replaces the expression that is evaluated in each new page.
    fn preload(&mut self, script: Option<String>) -> Result<(), Error>;
    fn limit_writes(&mut self, writes: Writes) -> Result<(), Error>;
    fn refuse_downloads(&mut self) -> Result<(), Error>;
    /// Sends a command of Chromium's own protocol to the tab.
    fn devtools(&mut self, method: &'static str, parameters: Value) -> Result<(), Error>;
    fn take_stayed(&mut self) -> bool;
    fn is_bidi(&self) -> bool;
}

/// The bytes of a screenshot, as both versions send it.
pub(super) fn png_in(data: &Value) -> Result<Vec<u8>, Error> {
    let data = data.as_str().ok_or_else(|| Error::connection("a screenshot has no data"))?;
    base64::engine::general_purpose::STANDARD.decode(data).map_err(Error::connection)
}
