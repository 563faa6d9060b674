//! What can go wrong with a browser.

use std::fmt::Display;
use std::io;
use std::time::Duration;

/// Why a browser did not do as it was asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A program is not installed.
    #[error(
        "cannot find {program}: install it (on Debian, `apt-get install {package}`), or set {variable} to its path"
    )]
    Missing { program: String, package: &'static str, variable: &'static str },
    /// A program did not get as far as taking commands.
    #[error("{program} did not start: {cause}")]
    Start { program: String, cause: String },
    /// The browser answered a command with an error.
    #[error("the browser failed at {method}: {message}")]
    Refused { method: &'static str, message: String },
    /// The browser did not answer in time.
    #[error("the browser did not finish {method} in {} s", .limit.as_secs_f64())]
    Timeout { method: &'static str, limit: Duration },
    /// Requests were to be stopped, and the browser cannot do that.
    #[error(
        "it has no WebDriver BiDi, so it cannot be kept to GET and HEAD requests: crawl a local copy of the site, or \
         pass --allow-writes if its data may change"
    )]
    Unguarded,
    /// A script threw an exception.
    #[error("a script failed in the browser: {0}")]
    Script(String),
    /// The browser's elements are not the model's.
    #[error("the browser has another document: {0}")]
    OtherDocument(String),
    /// The browser has gone, or does not keep to the protocol.
    #[error("lost the browser: {0}")]
    Connection(String),
    /// An answer has another form than was expected.
    #[error("cannot read the browser's answer: {0}")]
    Json(#[from] serde_json::Error),
    /// A profile or a socket could not be made.
    #[error("cannot set the browser up: {0}")]
    Io(#[from] io::Error),
}

impl Error {
    /// An answer with an error's code and message.
    pub(super) fn refused(method: &'static str, code: &str, answer: &serde_json::Value) -> Error {
        Error::Refused { method, message: format!("{code}: {}", answer["message"].as_str().unwrap_or_default()) }
    }

    pub(super) fn connection(cause: impl Display) -> Error {
        Error::Connection(cause.to_string())
    }
}
