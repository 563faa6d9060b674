//! Gives a page in a browser the varied sizes, the text spacing and the fractional width of a witness.

use boxproof_conformance::Browser;
use boxproof_layout::style::{Variation, Varied};
use serde::Serialize;

/// Every value is read before any is written, since the spacings are inherited.
const APPLY: &str = r#"async changes => {
    const set = (element, name, pixels) => element.style?.setProperty(name, `${pixels}px`, "important");
    const normal = style => {
        const probe = document.documentElement.appendChild(document.createElement("boxproof-probe"));
        probe.style.cssText = `all: initial; position: fixed; font: ${style.fontWeight} 1000px ${style.fontFamily}`;
        probe.textContent = "x";
        const ratio = probe.offsetHeight / 1000;
        probe.remove();
        return ratio;
    };
    document.documentElement.offsetTop;
    await document.fonts.ready;
    const ratios = {};
    const spacings = (element, share) => {
        const style = getComputedStyle(element), em = parseFloat(style.fontSize);
        const line = style.lineHeight == "normal" ? em * (ratios[style.fontWeight + style.fontFamily] ??= normal(style)) : 0;
        const limits = { "line-height": 1.5, "letter-spacing": 0.12, "word-spacing": 0.16 };
        if (element.localName == "p") limits["margin-bottom"] = 2;
        return Object.entries(limits).map(([name, limit]) => {
            const own = parseFloat(style.getPropertyValue(name)) || (name == "line-height" ? line : 0);
            return [element, name, own + Math.max(0, limit * em - own) * share];
        });
    };
    const settings = changes.flatMap(({ selector, property, value }) => property
        ? Array.from(document.querySelectorAll(selector), element => [element, property, value])
        : Array.from(document.querySelectorAll("*"), element => spacings(element, value / 100)).flat());
    for (const setting of settings) set(...setting);
}"#;

/// Moves each width in a media query by the same amount. The sheets of other origins cannot be read.
const SHIFT_BREAKPOINTS: &str = r#"shift => {
    const shifted = feature => feature.replace(/[\d.]+[a-z]+/g, length => `calc(${length} + ${shift}px)`);
    const visit = holder => {
        const { media } = holder;
        if (media?.length) media.mediaText = media.mediaText.replace(/\([^()]*(?<!device-)width[^()]*\)/g, shifted);
        try {
            for (const rule of holder.styleSheet?.cssRules ?? holder.cssRules ?? []) visit(rule);
        } catch {}
    };
    for (const sheet of document.styleSheets) visit(sheet);
}"#;

/// A window between two whole widths, which zooming gives, cannot be asked for. So the next whole one stands in, with
/// its media queries coming out as they do `shortfall` pixels before it.
pub fn narrow_by(browser: &mut Browser, shortfall: f64) -> anyhow::Result<()> {
    if shortfall > 0.0 {
        browser.call::<()>(SHIFT_BREAKPOINTS, &shortfall.into())?;
    }
    Ok(())
}

/// A variation with one value, as a style sheet can say it.
#[derive(PartialEq, PartialOrd, Serialize)]
pub struct Change {
    selector: String,
    /// `None` for the spacing of text.
    property: Option<&'static str>,
    value: f64,
}

impl Change {
    /// No property makes text wider word by word.
    pub fn of(variation: &Variation) -> Option<Change> {
        let property = match variation.varied {
            Varied::Text => return None,
            Varied::Width => Some("width"),
            Varied::Height => Some("height"),
            Varied::Spacing => None,
        };
        Some(Change { selector: variation.selector().to_owned(), property, value: *variation.range.start() })
    }
}

/// Makes the changes in the open page.
pub fn apply(browser: &mut Browser, changes: &[Change]) -> anyhow::Result<()> {
    if !changes.is_empty() {
        browser.call::<()>(APPLY, &serde_json::to_value(changes)?)?;
    }
    Ok(())
}
