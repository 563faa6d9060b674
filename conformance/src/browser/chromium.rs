//! Starts Chromium through chromedriver.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::fonts::{self, MONO, SANS, SERIF};
use super::process::{Process, Program, is_root};
use super::{Error, Scrollbars, Session, Settings, webdriver};
use crate::interrupt::Scratch;

const BROWSER: Program = Program {
    candidates: &[
        "chromium",
        "chromium-browser",
        "google-chrome",
        "chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ],
    variable: "BOXPROOF_CHROMIUM",
    package: "chromium",
};

const DRIVER: Program =
    Program { candidates: &["chromedriver"], variable: "BOXPROOF_CHROMEDRIVER", package: "chromium-driver" };

const FLAGS: &[&str] = &[
    "--headless",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-sync",
    "--no-first-run",
    "--mute-audio",
    "--force-device-scale-factor=1",
    // Advances are fractional only with both of these, and with hinting off in fontconfig.
    "--enable-font-subpixel-positioning",
    "--font-render-hinting=none",
];

pub(super) fn start(settings: &Settings) -> Result<Session, Error> {
    let (binary, mut command) = (BROWSER.find()?, Command::new(DRIVER.find()?));
    let folder = Scratch::new()?;
    fonts::configure(command.arg("--port=0"), folder.path(), settings)?;
    let options = json!({
        "binary": binary.to_string_lossy(),
        "args": flags(settings, &folder.path().join("profile")),
        "prefs": preferences(settings),
    });
    let process = Process::spawn(command, folder)?;
    let port: u16 = process.await_output(settings.timeout, |line| {
        line.split_once("started successfully on port ")?.1.trim_end().trim_end_matches('.').parse().ok()
    })?;
    let wanted = json!({"goog:chromeOptions": options});
    let server = webdriver::Endpoint { address: format!("http://127.0.0.1:{port}"), timeout: settings.timeout };
    let mut session = Session { _process: Some(process), ..server.new_session(wanted)?.connect()? };
    if !settings.media.is_empty() {
        let features = settings.media.iter().map(|(name, _)| json!({"name": name, "value": settings.feature(name)}));
        let media =
            json!({"media": settings.feature("type").unwrap_or_default(), "features": Value::from_iter(features)});
        session.tab.devtools("Emulation.setEmulatedMedia", media)?;
    }
    Ok(session)
}

/// A desktop with a mouse unless the settings say otherwise, whatever this machine has. The numbers are those of
/// Blink's `HoverType` and `PointerType`.
fn input_devices(settings: &Settings) -> String {
    let hover = |name| if settings.feature(name) == Some("none") { 1 } else { 2 };
    let pointer = |name| match settings.feature(name) {
        Some("none") => 1,
        Some("coarse") => 2,
        _ => 4,
    };
    format!(
        "--blink-settings=primaryHoverType={},availableHoverTypes={},primaryPointerType={},availablePointerTypes={}",
        hover("hover"),
        hover("any-hover"),
        pointer("pointer"),
        pointer("any-pointer"),
    )
}

fn flags(settings: &Settings, profile: &Path) -> Vec<String> {
    let (width, height) = settings.screen;
    let optional = [
        (is_root(), "--no-sandbox"),
        (settings.scrollbars == Scrollbars::Hidden, "--hide-scrollbars"),
        (!settings.network, "--no-proxy-server"),
        (!settings.network, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
    ];
    let chosen = optional.into_iter().filter_map(|(wanted, flag)| wanted.then_some(flag));
    let valued = [format!("--user-data-dir={}", profile.display()), format!("--screen-info={{{width}x{height}}}")];
    FLAGS.iter().copied().chain(chosen).map(str::to_owned).chain(valued).chain([input_devices(settings)]).collect()
}

fn preferences(settings: &Settings) -> Value {
    let mut preferences = json!({
        "intl.charset_default": "UTF-8",
        "webkit.webprefs.default_font_size": settings.font_size,
        "webkit.webprefs.default_fixed_font_size": settings.monospace_size(),
    });
    let serifs = ["standard", "serif", "cursive", "fantasy"].map(|generic| (generic, SERIF));
    for (generic, family) in serifs.into_iter().chain([("sansserif", SANS), ("fixed", MONO)]) {
        // Zyyy is the code for any script.
        preferences[format!("webkit.webprefs.fonts.{generic}.Zyyy")] = family.into();
    }
    preferences
}
