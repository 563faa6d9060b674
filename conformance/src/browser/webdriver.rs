//! The requests of classic WebDriver that we need: a remote end's address in, a BiDi connection out.

use std::time::Duration;

use serde_json::{Value, json};

use super::bidi::Connection;
use super::{Error, Owner, Session};

/// The parameters of a new session. Dialogs are dismissed, so that none can hold a command up.
pub(super) fn session_request(mut capabilities: Value) -> Value {
    capabilities["unhandledPromptBehavior"] = "dismiss".into();
    json!({"capabilities": {"alwaysMatch": capabilities}})
}

/// A session on someone else's server, which is deleted when this is dropped.
pub(super) struct RemoteSession {
    address: String,
    timeout: Duration,
}

impl Drop for RemoteSession {
    fn drop(&mut self) {
        // If the server has gone, so has the session.
        let _ = agent(self.timeout).delete(&self.address).call();
    }
}

fn agent(timeout: Duration) -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).http_status_as_error(false).timeout_global(Some(timeout)).build().into()
}

/// Creates a session at `remote_end`, and returns its connection and the capabilities that it was given.
pub(super) fn new_session(
    remote_end: &str,
    capabilities: Value,
    timeout: Duration,
) -> Result<(Connection, Value), Error> {
    open(create(remote_end, capabilities, timeout)?, timeout)
}

/// Creates a session with the browser that a server knows as `name`.
pub(super) fn remote_session(server: &str, name: &str, timeout: Duration) -> Result<Session, Error> {
    let name = match name {
        "chromium" => "chrome",
        "edge" => "MicrosoftEdge",
        other => other,
    };
    let mut arguments = vec!["--headless", "--hide-scrollbars"];
    let is_here = url::Url::parse(server).is_ok_and(|server| crate::xbi::is_local(&server));
    arguments.extend((is_here && super::process::is_root()).then_some("--no-sandbox"));
    let mut wanted = json!({"browserName": name});
    match name {
        "chrome" => wanted["goog:chromeOptions"] = json!({"args": arguments}),
        "MicrosoftEdge" => wanted["ms:edgeOptions"] = json!({"args": arguments}),
        "firefox" => {
            wanted["moz:firefoxOptions"] = json!({"args": ["-headless"], "prefs": {"ui.useOverlayScrollbars": 1}})
        }
        _ => {}
    }
    let answer = create(server, wanted, timeout)
        .map_err(|error| Error::Start { program: format!("{name} at {server}"), cause: error.to_string() })?;
    let address = format!("{server}/session/{}", answer["sessionId"].as_str().unwrap_or_default());
    let owner = answer["sessionId"].is_string().then(|| RemoteSession { address, timeout });
    let (connection, capabilities) = open(answer, timeout)?;
    let _session = owner.ok_or_else(|| Error::connection("the session has no id"))?;
    Ok(Session { connection, capabilities, _owner: Owner::Remote { _session }, _proxy: None })
}

fn create(remote_end: &str, mut capabilities: Value, timeout: Duration) -> Result<Value, Error> {
    capabilities["webSocketUrl"] = true.into();
    let answer = agent(timeout)
        .post(format!("{remote_end}/session"))
        .content_type("application/json; charset=utf-8")
        .send(session_request(capabilities).to_string())
        .and_then(|mut response| response.body_mut().read_to_vec())
        .map_err(Error::connection)?;
    Ok(serde_json::from_slice::<Value>(&answer)?.get_mut("value").map(Value::take).unwrap_or_default())
}

fn open(mut answer: Value, timeout: Duration) -> Result<(Connection, Value), Error> {
    let Some(address) = answer["capabilities"]["webSocketUrl"].as_str() else {
        let cause = answer["message"].as_str().unwrap_or("it has no WebDriver BiDi").to_owned();
        return Err(Error::Start { program: "the browser".to_owned(), cause });
    };
    Ok((Connection::open(address, timeout)?, answer["capabilities"].take()))
}
