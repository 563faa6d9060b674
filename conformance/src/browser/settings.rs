//! What is fixed when a browser starts.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use boxproof_layout::View;

/// The width of a classic scrollbar, in pixels.
pub const CLASSIC_SCROLLBAR: u32 = 15;

/// A browser that the driver can start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Chromium or Chrome, through chromedriver.
    Chromium,
    /// Firefox, which needs no driver.
    Firefox,
}

impl FromStr for Kind {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Kind, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "chromium" | "chrome" => Ok(Kind::Chromium),
            "firefox" => Ok(Kind::Firefox),
            _ => Err("expected chromium or firefox"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Kind::Chromium => "chromium",
            Kind::Firefox => "firefox",
        })
    }
}

/// Whether scrollbars take room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scrollbars {
    /// They take none.
    Hidden,
    /// They are [`CLASSIC_SCROLLBAR`] pixels wide.
    Classic,
}

/// How to start a browser.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Which one.
    pub kind: Kind,
    /// The default font size. That of monospace text is 3 px less.
    pub font_size: u32,
    /// A folder of fonts to use in place of the installed ones, where the browser uses fontconfig.
    pub fonts: Option<PathBuf>,
    /// Whether scrollbars take room.
    pub scrollbars: Scrollbars,
    /// The width and height of the screen.
    pub screen: (u32, u32),
    /// Names and values of discrete media features, or of `type`. Only Chromium emulates any, and
    /// [not all](super::Browser::has_media).
    pub media: Vec<(String, String)>,
    /// Whether pages may reach other hosts than this one.
    pub network: bool,
    /// How long starting may take, and each command.
    pub timeout: Duration,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            kind: Kind::Chromium,
            font_size: 16,
            fonts: None,
            scrollbars: Scrollbars::Hidden,
            screen: (800, 600),
            media: Vec::new(),
            network: false,
            timeout: Duration::from_secs(60),
        }
    }
}

impl Settings {
    /// The model's counterpart of this browser with a window of the given size.
    pub fn view(&self, width: u32, height: u32) -> View {
        let scrollbar = if self.scrollbars == Scrollbars::Classic { CLASSIC_SCROLLBAR } else { 0 };
        View { width: width.into(), height: height.into(), font_size: self.font_size, scrollbar }
    }

    /// The value of a media feature, if it is given one. The last counts.
    pub(super) fn feature(&self, name: &str) -> Option<&str> {
        self.media.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn monospace_size(&self) -> u32 {
        self.font_size.saturating_sub(3).max(1)
    }
}
