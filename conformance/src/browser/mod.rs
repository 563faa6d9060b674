//! The browser driver: [`Settings`] in, one tab under WebDriver BiDi out.
//!
//! `chromium` and `firefox` each start a process and name a WebSocket; all the rest is the same for every browser.

mod bidi;
mod chromium;
mod control;
mod error;
mod firefox;
mod fonts;
mod process;
mod settings;
mod webdriver;

use base64::Engine;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use self::bidi::Connection;
pub use self::control::{Preload, Writes};
pub use self::error::Error;
use self::process::Process;
pub use self::process::end_all;
pub use self::settings::{CLASSIC_SCROLLBAR, Kind, Scrollbars, Settings};
use crate::Server;

/// A running browser with one tab. Dropping it ends the browser and removes its profile.
pub struct Browser {
    session: Session,
    tab: Value,
    viewport: Option<(u32, u32)>,
    settings: Settings,
}

/// A BiDi session, with what has to live as long as it does.
struct Session {
    connection: Connection,
    capabilities: Value,
    _owner: Owner,
    _proxy: Option<Server>,
}

/// What ends the browser when it is dropped.
enum Owner {
    Local { _process: Process },
    Remote { _session: webdriver::RemoteSession },
}

impl Browser {
    /// Starts a headless browser with a fresh profile.
    ///
    /// The first call installs a [`ctrlc`] handler that ends every browser and exits. A program that has set its own
    /// handler before keeps it, and calls [`end_all`] from there.
    pub fn launch(settings: &Settings) -> Result<Browser, Error> {
        let session = match settings.kind {
            Kind::Chromium => chromium::start(settings)?,
            Kind::Firefox => firefox::start(settings)?,
        };
        Browser::in_session(session, settings)
    }

    /// Asks a WebDriver server, such as a Selenium Grid, for the browser that it knows as `name`. That must speak BiDi.
    /// Of the settings, only the timeout applies, and pages can reach any host.
    pub fn connect(server: &Url, name: &str, settings: &Settings) -> Result<Browser, Error> {
        let session = webdriver::remote_session(server.as_str().trim_end_matches('/'), name, settings.timeout)?;
        Browser::in_session(session, &Settings { network: true, ..settings.clone() })
    }

    fn in_session(mut session: Session, settings: &Settings) -> Result<Browser, Error> {
        let tab = session.connection.command("browsingContext.create", json!({"type": "tab"}))?["context"].take();
        Ok(Browser { session, tab, viewport: None, settings: settings.clone() })
    }

    /// What it was started with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes how long each command may take.
    pub fn set_timeout(&mut self, timeout: std::time::Duration) {
        (self.settings.timeout, self.session.connection.timeout) = (timeout, timeout);
    }

    /// Its name and version.
    pub fn version(&self) -> String {
        format!("{} {}", self.settings.kind, self.session.capabilities["browserVersion"].as_str().unwrap_or_default())
    }

    /// Gives the window exactly this inner size, scrollbars included.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<(), Error> {
        if self.viewport != Some((width, height)) {
            self.viewport = None;
            self.on_tab("browsingContext.setViewport", json!({"viewport": {"width": width, "height": height}}))?;
            self.viewport = Some((width, height));
        }
        Ok(())
    }

    /// Opens a page, and waits for its `load` event.
    pub fn navigate(&mut self, url: &Url) -> Result<(), Error> {
        self.on_tab("browsingContext.navigate", json!({"url": url.as_str(), "wait": "complete"})).map(drop)
    }

    /// Calls a JavaScript function in the page, and awaits its result. The argument and the result travel as JSON.
    /// It sees the page's DOM, but not what the page's scripts have done to the built-in objects.
    pub fn call<T: DeserializeOwned>(&mut self, function: &str, argument: &Value) -> Result<T, Error> {
        let wrapped = format!("async json => JSON.stringify(await ({function})(JSON.parse(json)) ?? null)");
        let parameters = json!({
            "functionDeclaration": wrapped,
            "arguments": [{"type": "string", "value": argument.to_string()}],
            "target": {"context": self.tab, "sandbox": "boxproof"},
            "awaitPromise": true,
        });
        let reply = self.session.connection.command("script.callFunction", parameters)?;
        match reply["result"]["value"].as_str() {
            Some(json) => Ok(serde_json::from_str(json)?),
            None => Err(Error::Script(reply["exceptionDetails"]["text"].as_str().unwrap_or_default().to_owned())),
        }
    }

    /// A PNG of the whole page, with what lies outside the window.
    pub fn screenshot(&mut self) -> Result<Vec<u8>, Error> {
        let reply = self.on_tab("browsingContext.captureScreenshot", json!({"origin": "document"}))?;
        let data = reply["data"].as_str().ok_or_else(|| Error::Connection("a screenshot has no data".to_owned()))?;
        base64::engine::general_purpose::STANDARD.decode(data).map_err(Error::connection)
    }

    fn on_tab(&mut self, method: &'static str, mut parameters: Value) -> Result<Value, Error> {
        parameters["context"] = self.tab.clone();
        self.session.connection.command(method, parameters)
    }
}
