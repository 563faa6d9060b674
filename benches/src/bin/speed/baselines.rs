//! `check` and `layout` beside Chromium, axe-core and `--sweep`, page by page, in elapsed time.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use boxproof_benches::KINDS;
use boxproof_conformance::browser::Settings;
use boxproof_conformance::{Browser, Server};
use boxproof_logic::layout::style::Url;
use serde_json::{Value, json};

use crate::subject::{Subject, measure};
use crate::{Arguments, heading, median, row};

/// The default range.
const WIDTHS: (u32, u32) = (320, 1920);
const FONT_SIZES: f64 = 17.0;

/// The one window of axe-core and of `layout`.
const WINDOW: (u32, u32) = (1280, 800);

/// Into how many stretches a thinned `--sweep` is spread.
const STRETCHES: u32 = 4;

const OVERFLOW: &str = "() => document.documentElement.scrollWidth";
const INJECT: &str = "source => { (0, eval)(source); }";
const AUDIT: &str = "async () => (await axe.run(document, { iframes: false, preload: false })).violations.length";

/// The seconds that each way takes on one page.
struct Times {
    rules: f64,
    scroll: f64,
    layout: f64,
    sweep: f64,
    load: f64,
    axe: f64,
    resizing: f64,
}

struct Chromium {
    browser: Browser,
    server: Server,
    axe: Value,
}

fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<f64, E> {
    let started = Instant::now();
    work().map(|_| started.elapsed().as_secs_f64())
}

impl Chromium {
    /// The times to load the page and lay it out, to audit it once it is loaded, and to resize it through the range.
    fn times(&mut self, page: &Path, thin: u32) -> anyhow::Result<[f64; 3]> {
        let file = Url::from_file_path(page.canonicalize()?).ok().context("the page has no URL")?;
        let (browser, address) = (&mut self.browser, self.server.address_of(&file));
        browser.resize(WINDOW.0, WINDOW.1)?;
        let load = timed(|| browser.navigate(&address).and_then(|()| browser.call::<f64>(OVERFLOW, &Value::Null)))?;
        browser.call::<Value>(INJECT, &self.axe)?;
        let axe = timed(|| browser.call::<f64>(AUDIT, &Value::Null))?;
        let mut widths = (WIDTHS.0..=WIDTHS.1).step_by(thin as usize);
        let share = widths.clone().count() as f64 / f64::from(WIDTHS.1 - WIDTHS.0 + 1);
        let mut look =
            |width| browser.resize(width, WINDOW.1).and_then(|()| browser.call::<f64>(OVERFLOW, &Value::Null));
        let resizing = timed(|| widths.try_for_each(|width| look(width).map(drop)))?;
        Ok([load, axe, resizing / share * FONT_SIZES])
    }
}

/// A thinned sweep is a few stretches of widths at one font size. Loading the page is counted once.
fn sweep(subject: &Subject, page: &Path, thin: u32) -> anyhow::Result<f64> {
    if thin == 1 {
        return Ok(subject.check(page, "--sweep")?.seconds);
    }
    let (part, mut total) = ((WIDTHS.1 - WIDTHS.0) / STRETCHES, 0.0);
    for start in (0..STRETCHES).map(|index| WIDTHS.0 + index * part + part / 2) {
        let run = |more: u32| {
            subject.check(page, &format!("--sweep --jobs 1 --font-size 16 --width {start}..{}", start + more))
        };
        total += (run(part / thin)?.seconds - run(0)?.seconds).max(0.0) * f64::from(part) / f64::from(part / thin);
    }
    Ok(total * FONT_SIZES / std::thread::available_parallelism()?.get() as f64)
}

fn pages_of(set: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let entries = set.read_dir().with_context(|| format!("cannot read {}", set.display()))?;
    let mut pages: Vec<_> =
        entries.flatten().map(|it| it.path().join("index.html")).filter(|it| it.is_file()).collect();
    ensure!(!pages.is_empty(), "no subfolder of {} has an index.html", set.display());
    pages.sort();
    Ok(pages)
}

pub fn table(subject: &Subject, arguments: &Arguments) -> anyhow::Result<()> {
    let named = arguments
        .sets
        .iter()
        .map(|set| Ok((set.file_name().unwrap_or_default().display().to_string(), pages_of(set)?)));
    let mut sets = named.collect::<anyhow::Result<Vec<_>>>()?;
    if sets.is_empty() {
        let pages = KINDS.iter().map(|kind| subject.write(&format!("{}.html", kind.name), &kind.page(1)));
        sets.push(("generated".to_owned(), pages.collect::<anyhow::Result<_>>()?));
    }
    let axe =
        std::fs::read_to_string(&arguments.axe).with_context(|| format!("cannot read {}", arguments.axe.display()))?;
    let browser = Browser::launch(&Settings { fonts: arguments.fonts.clone(), ..Settings::default() })?;
    let mut chromium = Chromium { browser, server: Server::for_files()?, axe: json!(axe) };

    heading(&[
        "Pages",
        "Default rules",
        "Slowest",
        "axe-core",
        "Against axe-core",
        "Against `--sweep`",
        "`no-horizontal-scroll` against resizing",
        "At worst",
        "`layout` against loading",
    ]);
    for (name, pages) in sets {
        // The first page would otherwise pay for the browser's start.
        chromium.times(&pages[0], WIDTHS.1)?;
        let time = |page: &PathBuf| {
            let [load, axe, resizing] =
                chromium.times(page, arguments.thin).with_context(|| page.display().to_string())?;
            let window = format!("--width {} --height {} --format json", WINDOW.0, WINDOW.1);
            Ok(Times {
                rules: subject.check(page, "")?.seconds,
                scroll: subject.check(page, "--rules no-horizontal-scroll")?.seconds,
                layout: measure(&mut subject.command("layout", page, &window))?.seconds,
                sweep: sweep(subject, page, arguments.thin)?,
                load,
                axe,
                resizing,
            })
        };
        let times = pages.iter().map(time).collect::<anyhow::Result<Vec<_>>>()?;
        let each = |figure: fn(&Times) -> f64| times.iter().map(figure).collect::<Vec<_>>();
        let (rules, axe) = (median(each(|it| it.rules)), median(each(|it| it.axe)));
        row(&[
            name,
            format!("{rules:.3} s"),
            format!("{:.2} s", each(|it| it.rules).into_iter().fold(0.0, f64::max)),
            format!("{axe:.3} s"),
            format!("{:.1}×", axe / rules),
            format!("{:.0}×", median(each(|it| it.sweep / it.rules))),
            format!("{:.0}×", median(each(|it| it.resizing / it.scroll))),
            format!("{:.0}×", each(|it| it.resizing / it.scroll).into_iter().fold(f64::INFINITY, f64::min)),
            format!("{:.1}×", median(each(|it| it.load / it.layout))),
        ]);
    }
    Ok(())
}
