//! The one request of classic WebDriver that we need: a remote end's address in, a BiDi connection out.

use std::time::Duration;

use serde_json::{Value, json};

use super::Error;
use super::bidi::Connection;

/// The parameters of a new session. Dialogs are dismissed, so that none can hold a command up.
pub(super) fn session_request(mut capabilities: Value) -> Value {
    capabilities["unhandledPromptBehavior"] = "dismiss".into();
    json!({"capabilities": {"alwaysMatch": capabilities}})
}

/// Creates a session at `remote_end`, and returns its connection and the capabilities that it was given.
pub(super) fn new_session(
    remote_end: &str,
    mut capabilities: Value,
    timeout: Duration,
) -> Result<(Connection, Value), Error> {
    capabilities["webSocketUrl"] = true.into();
    let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).timeout_global(Some(timeout));
    let answer = ureq::Agent::from(config.build())
        .post(format!("{remote_end}/session"))
        .content_type("application/json; charset=utf-8")
        .send(session_request(capabilities).to_string())
        .and_then(|mut response| response.body_mut().read_to_vec())
        .map_err(Error::connection)?;
    let mut answer = serde_json::from_slice::<Value>(&answer)?.get_mut("value").map(Value::take).unwrap_or_default();
    let Some(address) = answer["capabilities"]["webSocketUrl"].as_str() else {
        let cause = answer["message"].as_str().unwrap_or("it has no WebDriver BiDi").to_owned();
        return Err(Error::Start { program: "the browser".to_owned(), cause });
    };
    Ok((Connection::open(address, timeout)?, answer["capabilities"].take()))
}
