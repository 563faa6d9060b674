//! The headers that get past a login.

use url::Url;

/// Headers, and the only origins that they are sent to.
#[derive(Clone, Debug, Default)]
pub struct Credentials {
    /// Each name with its value.
    pub headers: Vec<(String, String)>,
    /// An address at each origin.
    pub origins: Vec<Url>,
}

impl Credentials {
    /// The headers that a request to `url` gets.
    pub fn for_url(&self, url: &Url) -> &[(String, String)] {
        if self.origins.iter().any(|it| it.origin() == url.origin()) { &self.headers } else { &[] }
    }
}
