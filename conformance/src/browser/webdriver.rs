//! WebDriver over HTTP: a server's address in, a session out. It speaks BiDi if the browser can.

use std::convert::Infallible;
use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use super::bidi::Bidi;
use super::classic::Classic;
use super::socket::{Connection, LARGEST_MESSAGE};
use super::{Error, Session};
use crate::interrupt::Chore;

/// How long a server gets to end a session. It may be busy with a page that hangs.
const FAREWELL: Duration = Duration::from_secs(10);

/// The parameters of a new session. Dialogs are dismissed, so that none can hold a command up.
pub(super) fn session_request(mut capabilities: Value) -> Value {
    capabilities["unhandledPromptBehavior"] = "dismiss".into();
    json!({"capabilities": {"alwaysMatch": capabilities}})
}

/// The address of a server, or of a session on it.
#[derive(Clone)]
pub(super) struct Endpoint {
    pub address: String,
    pub timeout: Duration,
}

/// A session that a server has made.
pub(super) struct Granted {
    endpoint: Endpoint,
    capabilities: Value,
}

impl Endpoint {
    pub fn get(&self, command: &'static str) -> Result<Value, Error> {
        self.answer(command, self.agent().get(format!("{}/{command}", self.address)).call())
    }

    pub fn post(&self, command: &'static str, parameters: &Value) -> Result<Value, Error> {
        // A Selenium Grid insists on the charset.
        let request = self.agent().post(format!("{}/{command}", self.address));
        self.answer(command, request.content_type("application/json; charset=utf-8").send(parameters.to_string()))
    }

    fn agent(&self) -> ureq::Agent {
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        config.timeout_global(Some(self.timeout)).build().into()
    }

    fn answer(
        &self,
        method: &'static str,
        response: Result<ureq::http::Response<ureq::Body>, ureq::Error>,
    ) -> Result<Value, Error> {
        let body =
            response.and_then(|it| it.into_body().into_with_config().limit(LARGEST_MESSAGE as u64).read_to_vec());
        let value =
            serde_json::from_slice::<Value>(&body.map_err(Error::connection)?)?.get_mut("value").map(Value::take);
        let value = value.unwrap_or_default();
        match value["error"].as_str() {
            None => Ok(value),
            Some(error @ "invalid session id") => Err(Error::connection(error)),
            Some(error) => Err(Error::refused(method, error, &value)),
        }
    }

    pub fn new_session(&self, classic: Value) -> Result<Granted, Error> {
        let mut bidi = classic.clone();
        bidi["webSocketUrl"] = true.into();
        let mut answer = match self.post("session", &session_request(bidi)) {
            // Some servers pass over the wish for BiDi, and others refuse it.
            Err(Error::Refused { .. }) => self.post("session", &session_request(classic))?,
            answer => answer?,
        };
        let id = answer["sessionId"].as_str().ok_or_else(|| Error::connection("the session has no id"))?;
        let endpoint = Endpoint { address: format!("{}/session/{id}", self.address), timeout: self.timeout };
        Ok(Granted { endpoint, capabilities: answer["capabilities"].take() })
    }
}

impl Granted {
    pub fn connect(self) -> Result<Session, Error> {
        let Granted { endpoint, capabilities } = self;
        Ok(match capabilities["webSocketUrl"].as_str() {
            Some(address) => Session::new(Bidi::new(Connection::open(address, endpoint.timeout)?)?, capabilities),
            None => Session::new(Classic::new(endpoint), capabilities),
        })
    }
}

/// Borrows the browser that someone else's server knows as `name`. It is handed back when the session is dropped.
pub(super) fn borrow(server: &Url, name: &str, timeout: Duration) -> Result<Session, Error> {
    let endpoint = Endpoint { address: server.as_str().trim_end_matches('/').to_owned(), timeout };
    let granted = endpoint
        .new_session(capabilities(server, name))
        .map_err(|error| Error::Start { program: format!("{name} at {server}"), cause: error.to_string() })?;
    let farewell = Endpoint { timeout: FAREWELL, ..granted.endpoint.clone() };
    // If the server has gone, so has the session.
    let Ok((_, loan)) = Chore::after(|| Ok::<_, Infallible>(farewell), |it| _ = it.agent().delete(&it.address).call());
    Ok(Session { _loan: Some(loan), ..granted.connect()? })
}

fn capabilities(server: &Url, name: &str) -> Value {
    let mut arguments = vec!["--headless", "--hide-scrollbars"];
    arguments.extend((crate::is_local(server) && super::process::is_root()).then_some("--no-sandbox"));
    let chromium = json!({"args": arguments});
    let firefox = json!({"args": ["-headless"], "prefs": {"ui.useOverlayScrollbars": 1}});
    match &*name.to_ascii_lowercase() {
        "chromium" | "chrome" => json!({"browserName": "chrome", "goog:chromeOptions": chromium}),
        "edge" | "microsoftedge" => json!({"browserName": "MicrosoftEdge", "ms:edgeOptions": chromium}),
        "firefox" => json!({"browserName": "firefox", "moz:firefoxOptions": firefox}),
        "webkit" => json!({"browserName": "MiniBrowser"}),
        _ => json!({"browserName": name}),
    }
}
