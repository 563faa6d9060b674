//! The browser driver: [`Settings`] in, one tab out.
//!
//! `chromium` and `firefox` each start a process, and `webdriver` borrows a browser from a server. Either way the tab
//! is driven through a `protocol`: `bidi` if the browser has that, and otherwise `classic`.

mod bidi;
mod chromium;
mod classic;
mod credentials;
mod error;
mod firefox;
mod fonts;
mod process;
mod protocol;
mod settings;
mod socket;
mod webdriver;

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

pub use self::credentials::Credentials;
pub use self::error::Error;
use self::process::Process;
use self::protocol::Protocol;
pub use self::protocol::Writes;
pub use self::settings::{CLASSIC_SCROLLBAR, Kind, Scrollbars, Settings};
use crate::Server;
use crate::image::Image;
use crate::interrupt::Chore;

/// A running browser with one tab. Dropping it, or an [interruption](crate::interrupt), ends the browser and removes
/// its profile.
pub struct Browser {
    session: Session,
    viewport: Option<(u32, u32)>,
    settings: Settings,
}

/// A tab, with what has to live as long as it does.
struct Session {
    tab: Box<dyn Protocol>,
    capabilities: Value,
    _loan: Option<Chore>,
    _process: Option<Process>,
    _proxy: Option<Server>,
}

impl Session {
    fn new(tab: impl Protocol + 'static, capabilities: Value) -> Session {
        Session { tab: Box::new(tab), capabilities, _loan: None, _process: None, _proxy: None }
    }
}

impl Browser {
    /// Starts a headless browser with a fresh profile.
    pub fn launch(settings: &Settings) -> Result<Browser, Error> {
        let session = match settings.kind {
            Kind::Chromium => chromium::start(settings)?,
            Kind::Firefox => firefox::start(settings)?,
        };
        Ok(Browser { session, viewport: None, settings: settings.clone() })
    }

    /// Asks a WebDriver server, such as a Selenium Grid, for the browser that it knows as `name`.
    /// Of the settings, only the timeout applies, and pages can reach any host.
    pub fn connect(server: &Url, name: &str, settings: &Settings) -> Result<Browser, Error> {
        let session = webdriver::borrow(server, name, settings.timeout)?;
        Ok(Browser { session, viewport: None, settings: Settings { network: true, ..settings.clone() } })
    }

    /// Whether it speaks WebDriver BiDi, and not only the classic protocol.
    pub fn has_bidi(&self) -> bool {
        self.session.tab.is_bidi()
    }

    /// What it was started with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether pages see each of the media features of its settings.
    pub fn has_media(&mut self) -> Result<bool, Error> {
        let query = |(name, _): &(String, String)| {
            let value = self.settings.feature(name).unwrap_or_default();
            if name == "type" { value.to_owned() } else { format!("({name}: {value})") }
        };
        let queries = self.settings.media.iter().map(query).collect();
        self.call("queries => queries.every(query => matchMedia(query).matches)", &queries)
    }

    /// Changes how long each command may take.
    pub fn set_timeout(&mut self, timeout: Duration) -> Result<(), Error> {
        self.settings.timeout = timeout;
        self.session.tab.set_timeout(timeout)
    }

    /// Its name and version.
    pub fn version(&self) -> String {
        format!("{} {}", self.settings.kind, self.session.capabilities["browserVersion"].as_str().unwrap_or_default())
    }

    /// Gives the window exactly this inner size, scrollbars included.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<(), Error> {
        if self.viewport != Some((width, height)) {
            self.viewport = None;
            self.session.tab.resize(width, height)?;
            self.viewport = Some((width, height));
        }
        Ok(())
    }

    /// Opens a page, and waits for its `load` event.
    pub fn navigate(&mut self, url: &Url) -> Result<(), Error> {
        self.session.tab.navigate(url)
    }

    /// Calls a JavaScript function in the page, and awaits its result. The argument and the result travel as JSON.
    /// With BiDi, it sees the page's DOM but not what the page's scripts have done to the built-in objects.
    pub fn call<T: DeserializeOwned>(&mut self, function: &str, argument: &Value) -> Result<T, Error> {
        let wrapped = format!("async json => JSON.stringify(await ({function})(JSON.parse(json)) ?? null)");
        Ok(serde_json::from_str(&self.session.tab.call(&wrapped, &argument.to_string())?)?)
    }

    /// A PNG of the whole page, with what lies outside the window.
    pub fn screenshot(&mut self) -> Result<Vec<u8>, Error> {
        self.session.tab.screenshot()
    }

    /// A PNG of `height` rows of the window, once that has been scrolled to show the page from `top`, with the place
    /// of its top left corner on the page. Unlike [`screenshot`](Browser::screenshot), it leaves the layout as it is.
    pub fn glimpse(&mut self, top: f64, height: f64) -> Result<([f64; 2], Vec<u8>), Error> {
        const SCROLL: &str = "([top, height]) => {
            scrollTo({left: 0, top: top + height <= innerHeight ? 0 : top + (height - innerHeight) / 2, behavior: 'instant'});
            return scrollY;
        }";
        let scrolled: f64 = self.call(SCROLL, &serde_json::json!([top, height]))?;
        let failed = |message| Error::Refused { method: "screenshot", message };
        let window = Image::decode(&self.session.tab.window_screenshot()?).map_err(failed)?;
        let (first, strip) = window.rows((top - scrolled) as usize, height as usize);
        Ok(([0.0, scrolled + first as f64], strip.encode().map_err(|error| failed(error.to_string()))?))
    }

    /// Adds headers to the requests that go to their origins. This needs BiDi.
    pub fn add_headers(&mut self, credentials: Credentials) -> Result<(), Error> {
        self.session.tab.add_headers(credentials)
    }

    /// Sets a cookie for the host of `url`.
    pub fn set_cookie(&mut self, url: &Url, name: &str, value: &str) -> Result<(), Error> {
        self.session.tab.set_cookie(url, name, value)
    }

    /// Has a JavaScript function called with an argument in each new page, among the page's own objects, in place of
    /// any earlier one. With BiDi, it runs before the page's scripts.
    pub fn preload(&mut self, call: Option<(&str, &Value)>) -> Result<(), Error> {
        self.session.tab.preload(call.map(|(function, argument)| format!("({function})({argument})")))
    }

    /// Makes requests fail that may change data elsewhere than `writes` allows. This needs BiDi.
    pub fn limit_writes(&mut self, writes: Writes) -> Result<(), Error> {
        self.session.tab.limit_writes(writes)
    }

    /// Keeps pages from saving files, if the browser has a command for that.
    pub fn refuse_downloads(&mut self) -> Result<(), Error> {
        self.session.tab.refuse_downloads()
    }

    /// Whether, since the last call, a navigation has come to nothing. It is known once downloads are refused.
    pub fn take_stayed(&mut self) -> bool {
        self.session.tab.take_stayed()
    }
}
