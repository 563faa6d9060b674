//! A tab under WebDriver BiDi.

use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use super::protocol::{Protocol, png_in};
use super::socket::{Connection, NAVIGATION_EVENTS};
use super::{Credentials, Error, Writes};

pub(super) struct Bidi {
    connection: Connection,
    tab: Value,
    /// The id of the script that is preloaded.
    preload: Option<Value>,
}

impl Bidi {
    pub fn new(mut connection: Connection) -> Result<Bidi, Error> {
        let tab = connection.command("browsingContext.create", json!({"type": "tab"}))?["context"].take();
        Ok(Bidi { connection, tab, preload: None })
    }

    fn on_tab(&mut self, method: &'static str, mut parameters: Value) -> Result<Value, Error> {
        parameters["context"] = self.tab.clone();
        self.connection.command(method, parameters)
    }

    /// Has every request wait for our word.
    fn intercept(&mut self, writes: Writes) -> Result<(), Error> {
        if self.connection.writes.replace(writes).is_none() {
            self.connection.command("session.subscribe", json!({"events": ["network.beforeRequestSent"]}))?;
            self.connection.command("network.addIntercept", json!({"phases": ["beforeRequestSent"]}))?;
        }
        Ok(())
    }

    /// Sends a command that not every browser knows.
    fn suggest(&mut self, method: &'static str, parameters: Value) -> Result<(), Error> {
        match self.connection.command(method, parameters) {
            Ok(_) | Err(Error::Refused { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

impl Protocol for Bidi {
    fn set_timeout(&mut self, timeout: Duration) -> Result<(), Error> {
        self.connection.timeout = timeout;
        Ok(())
    }

    fn resize(&mut self, width: u32, height: u32) -> Result<(), Error> {
        self.on_tab("browsingContext.setViewport", json!({"viewport": {"width": width, "height": height}})).map(drop)
    }

    fn navigate(&mut self, url: &Url) -> Result<(), Error> {
        self.on_tab("browsingContext.navigate", json!({"url": url.as_str(), "wait": "complete"})).map(drop)
    }

    fn call(&mut self, function: &str, argument: &str) -> Result<String, Error> {
        let parameters = json!({
            "functionDeclaration": function,
            "arguments": [{"type": "string", "value": argument}],
            "target": {"context": self.tab, "sandbox": "boxproof"},
            "awaitPromise": true,
        });
        let mut reply = self.connection.command("script.callFunction", parameters)?;
        match reply["result"]["value"].take() {
            Value::String(text) => Ok(text),
            _ => Err(Error::Script(reply["exceptionDetails"]["text"].as_str().unwrap_or_default().to_owned())),
        }
    }

    fn screenshot(&mut self) -> Result<Vec<u8>, Error> {
        png_in(&self.on_tab("browsingContext.captureScreenshot", json!({"origin": "document"}))?["data"])
    }

    fn window_screenshot(&mut self) -> Result<Vec<u8>, Error> {
        png_in(&self.on_tab("browsingContext.captureScreenshot", json!({}))?["data"])
    }

    fn add_headers(&mut self, credentials: Credentials) -> Result<(), Error> {
        self.connection.credentials = credentials;
        self.intercept(self.connection.writes.unwrap_or(Writes::Anywhere))
    }

    fn set_cookie(&mut self, url: &Url, name: &str, value: &str) -> Result<(), Error> {
        let cookie =
            json!({"name": name, "value": {"type": "string", "value": value}, "domain": url.host_str(), "path": "/"});
        self.connection.command("storage.setCookie", json!({"cookie": cookie})).map(drop)
    }

    fn preload(&mut self, script: Option<String>) -> Result<(), Error> {
        if let Some(id) = self.preload.take() {
            self.connection.command("script.removePreloadScript", json!({"script": id}))?;
        }
        if let Some(script) = script {
            let parameters = json!({"functionDeclaration": format!("() => {script}")});
            self.preload = Some(self.connection.command("script.addPreloadScript", parameters)?["script"].take());
        }
        Ok(())
    }

    fn limit_writes(&mut self, writes: Writes) -> Result<(), Error> {
        if self.connection.writes.is_none() && writes == Writes::Anywhere {
            return Ok(());
        }
        self.intercept(writes)
    }

    fn refuse_downloads(&mut self) -> Result<(), Error> {
        for event in NAVIGATION_EVENTS {
            self.suggest("session.subscribe", json!({"events": [event], "contexts": [self.tab]}))?;
        }
        self.suggest("browser.setDownloadBehavior", json!({"downloadBehavior": {"type": "denied"}}))
    }

    fn devtools(&mut self, method: &'static str, parameters: Value) -> Result<(), Error> {
        let session = self.on_tab("goog:cdp.getSession", json!({}))?["session"].take();
        self.connection
            .command("goog:cdp.sendCommand", json!({"method": method, "params": parameters, "session": session}))
            .map(drop)
    }

    fn take_stayed(&mut self) -> bool {
        std::mem::take(&mut self.connection.has_stayed)
    }

    fn is_bidi(&self) -> bool {
        true
    }
}
