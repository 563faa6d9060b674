//! Starts Firefox, which speaks WebDriver BiDi itself.

use std::path::Path;
use std::process::Command;

use serde_json::{Map, Value, json};

use super::bidi::Bidi;
use super::fonts::{self, MONO, SANS, SERIF};
use super::process::{Process, Program};
use super::socket::Connection;
use super::{CLASSIC_SCROLLBAR, Error, Scrollbars, Session, Settings, webdriver};
use crate::Server;
use crate::interrupt::Scratch;

const BROWSER: Program = Program {
    candidates: &[
        "firefox",
        "firefox-esr",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        r"C:\Program Files\Mozilla Firefox\firefox.exe",
    ],
    variable: "BOXPROOF_FIREFOX",
    package: "firefox-esr",
};

pub(super) fn start(settings: &Settings) -> Result<Session, Error> {
    let mut command = Command::new(BROWSER.find()?);
    let folder = Scratch::new()?;
    let profile = folder.path().join("profile");
    std::fs::create_dir(&profile)?;
    // Firefox has no switch for being offline but for loopback, so it gets a proxy that refuses everything.
    let proxy = if settings.network { None } else { Some(Server::refusing()?) };
    let mut preferences = preferences(settings, folder.path())?;
    preferences.extend(proxy.iter().flat_map(|proxy| offline(proxy.port())));
    let lines = preferences.iter().map(|(name, value)| format!("user_pref(\"{name}\", {value});\n"));
    std::fs::write(profile.join("user.js"), lines.collect::<String>())?;

    command.args(["--headless", "--no-remote", "--remote-debugging-port", "0", "--profile"]).arg(profile);
    command.env("MOZ_HEADLESS_WIDTH", settings.screen.0.to_string());
    command.env("MOZ_HEADLESS_HEIGHT", settings.screen.1.to_string());
    command.env("MOZ_CRASHREPORTER_DISABLE", "1");
    fonts::configure(&mut command, folder.path(), settings)?;
    let process = Process::spawn(command, folder)?;
    let address = process.await_output(settings.timeout, |line| {
        Some(format!("{}/session", line.split_once("WebDriver BiDi listening on ")?.1.trim_end()))
    })?;
    let mut connection = Connection::open(&address, settings.timeout)?;
    let capabilities = connection.command("session.new", webdriver::session_request(json!({})))?["capabilities"].take();
    Ok(Session { _process: Some(process), _proxy: proxy, ..Session::new(Bidi::new(connection)?, capabilities) })
}

fn preferences(settings: &Settings, folder: &Path) -> Result<Map<String, Value>, Error> {
    // Text is silently mismeasured if the sandbox cannot read the fonts or their configuration.
    let mut readable = format!("{}/", folder.display());
    if let Some(fonts) = &settings.fonts {
        readable += &format!(",{}/", std::path::absolute(fonts)?.display());
    }
    let mut preferences = entries(json!({
        "security.sandbox.content.read_path_whitelist": readable,
        "ui.useOverlayScrollbars": u8::from(settings.scrollbars == Scrollbars::Hidden),
        "widget.non-native-theme.scrollbar.size.override": CLASSIC_SCROLLBAR,
        "gfx.text.subpixel-position.force-enabled": true,
        // A page that is frozen for the back button answers no command.
        "browser.sessionhistory.max_total_viewers": 0,
        "app.normandy.enabled": false,
        "browser.region.update.enabled": false,
        "datareporting.policy.dataSubmissionEnabled": false,
        "extensions.update.enabled": false,
        "media.gmp-manager.updateEnabled": false,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
    }));
    for script in ["x-western", "x-unicode"] {
        preferences.insert(format!("font.size.variable.{script}"), settings.font_size.into());
        preferences.insert(format!("font.size.monospace.{script}"), settings.monospace_size().into());
        let serifs = ["serif", "cursive", "fantasy"].map(|generic| (generic, SERIF));
        for (generic, family) in serifs.into_iter().chain([("sans-serif", SANS), ("monospace", MONO)]) {
            preferences.insert(format!("font.name.{generic}.{script}"), family.into());
        }
    }
    Ok(preferences)
}

fn offline(proxy_port: u16) -> Map<String, Value> {
    entries(json!({
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": proxy_port,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": proxy_port,
        "network.proxy.failover_direct": false,
        "network.proxy.allow_bypass": false,
        "network.dns.disabled": true,
    }))
}

fn entries(object: Value) -> Map<String, Value> {
    if let Value::Object(entries) = object { entries } else { Map::new() }
}
