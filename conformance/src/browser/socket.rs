//! The WebDriver BiDi wire protocol: a command in, its result out.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};
use url::Url;

use super::{Credentials, Error, Writes};

/// Room for the screenshot of a very long page.
pub(super) const LARGEST_MESSAGE: usize = 512 << 20;
/// The events that tell whether a navigation ends without a new page.
pub(super) const NAVIGATION_EVENTS: [&str; 5] = [STARTED, FAILED, ABORTED, DOWNLOAD, RESPONSE];
const STARTED: &str = "browsingContext.navigationStarted";
const FAILED: &str = "browsingContext.navigationFailed";
const ABORTED: &str = "browsingContext.navigationAborted";
const DOWNLOAD: &str = "browsingContext.downloadWillBegin";
const RESPONSE: &str = "network.responseStarted";

pub(super) struct Connection {
    socket: WebSocket<TcpStream>,
    last_id: u64,
    pub timeout: Duration,
    /// What decides on intercepted requests, once they are intercepted.
    pub writes: Option<Writes>,
    /// What is added to intercepted requests.
    pub credentials: Credentials,
    /// Whether the latest navigation has come to nothing, as that to a download does.
    pub has_stayed: bool,
}

impl Connection {
    pub fn open(address: &str, timeout: Duration) -> Result<Connection, Error> {
        let url = Url::parse(address).map_err(Error::connection)?;
        let stream = TcpStream::connect(&*url.socket_addrs(|| None)?).map_err(Error::connection)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(timeout))?;
        stream.set_write_timeout(Some(timeout))?;
        let limit = Some(LARGEST_MESSAGE);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let (socket, _) =
            tungstenite::client::client_with_config(address, stream, Some(config)).map_err(Error::connection)?;
        Ok(Connection {
            socket,
            last_id: 0,
            timeout,
            writes: None,
            credentials: Credentials::default(),
            has_stayed: false,
        })
    }

    /// Sends a command and waits for its result. Late answers to commands that timed out are passed over.
    pub fn command(&mut self, method: &'static str, parameters: Value) -> Result<Value, Error> {
        let id = self.send(method, parameters)?;
        let deadline = Instant::now() + self.timeout;
        while let Some(mut message) = self.receive(deadline)? {
            if message["id"] != id {
                self.hear(&message)?;
                continue;
            }
            return match message["error"].as_str() {
                Some(error) => Err(Error::refused(method, error, &message)),
                None => Ok(message["result"].take()),
            };
        }
        Err(Error::Timeout { method, limit: self.timeout })
    }

    /// Sends a command without waiting, and returns its id.
    fn send(&mut self, method: &str, parameters: Value) -> Result<u64, Error> {
        self.last_id += 1;
        let command = json!({"id": self.last_id, "method": method, "params": parameters});
        self.socket.send(Message::text(command.to_string())).map_err(Error::connection)?;
        Ok(self.last_id)
    }

    /// Notes what an event says of a navigation, and lets an intercepted request go on or fail.
    fn hear(&mut self, message: &Value) -> Result<(), Error> {
        let event = &message["params"];
        match message["method"].as_str() {
            Some(STARTED) => self.has_stayed = false,
            Some(FAILED | ABORTED | DOWNLOAD) => self.has_stayed = true,
            Some(RESPONSE) if event["navigation"].is_string() => {
                self.has_stayed |= matches!(event["response"]["status"].as_u64(), Some(204 | 205));
            }
            _ => {}
        }
        if let Some(writes) = self.writes.filter(|_| event["isBlocked"] == true) {
            let request = &event["request"];
            let method = if writes.allows(request) { "network.continueRequest" } else { "network.failRequest" };
            let mut parameters = json!({"request": request["request"]});
            if let Some(headers) = self.headers_for(request).filter(|_| writes.allows(request)) {
                parameters["headers"] = headers;
            }
            self.send(method, parameters)?;
        }
        Ok(())
    }

    /// All the headers of a request, if it gets any of ours. Each step of a redirect is intercepted by itself.
    fn headers_for(&self, request: &Value) -> Option<Value> {
        let added = self.credentials.for_url(&Url::parse(request["url"].as_str()?).ok()?);
        let is_kept = |header: &&Value| {
            !added.iter().any(|(name, _)| header["name"].as_str().is_some_and(|it| it.eq_ignore_ascii_case(name)))
        };
        let kept = request["headers"].as_array()?.iter().filter(is_kept).cloned();
        let ours = added.iter().map(|(name, value)| json!({"name": name, "value": {"type": "string", "value": value}}));
        (!added.is_empty()).then(|| kept.chain(ours).collect())
    }

    /// The next message, unless the deadline passes first.
    fn receive(&mut self, deadline: Instant) -> Result<Option<Value>, Error> {
        use ErrorKind::{Interrupted, TimedOut, WouldBlock};
        while let Some(left) = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()) {
            self.socket.get_ref().set_read_timeout(Some(left))?;
            match self.socket.read() {
                Ok(Message::Text(text)) => return Ok(Some(serde_json::from_str(&text)?)),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error)) if matches!(error.kind(), Interrupted | TimedOut | WouldBlock) => {}
                Err(error) => return Err(Error::connection(error)),
            }
        }
        Ok(None)
    }
}
