//! `--render`: a page's URL in, its markup after its scripts have run in Chromium out.

use anyhow::Context;
use boxproof_conformance::browser::Settings;
use boxproof_conformance::{Scripts, Server};
use boxproof_layout::style::Url;

use super::{Browser, address_within};

const WINDOW: (u32, u32) = (1280, 800);

/// Waits until the DOM has been still for half a second, or for five in all. Rules that scripts added through the
/// CSSOM are in no element's text, so they are written out first.
const SERIALIZE: &str = r#"async () => {
    await new Promise(done => {
        let still = setTimeout(done, 500);
        setTimeout(done, 5000);
        const restart = () => { clearTimeout(still); still = setTimeout(done, 500); };
        new MutationObserver(restart).observe(document, { subtree: true, childList: true, attributes: true });
    });
    const text = sheet => Array.from(sheet.cssRules, rule => rule.cssText).join("\n");
    const roots = [document];
    for (const root of roots) {
        for (const element of root.querySelectorAll("*")) if (element.shadowRoot) roots.push(element.shadowRoot);
        for (const style of root.querySelectorAll("style")) {
            const written = new CSSStyleSheet();
            written.replaceSync(style.textContent);
            if (style.sheet && text(style.sheet) !== text(written)) style.textContent = text(style.sheet);
        }
        for (const sheet of root.adoptedStyleSheets) {
            const style = Object.assign(document.createElement("style"), { textContent: text(sheet) });
            (root.body ?? root).append(style);
        }
    }
    const html = document.documentElement;
    const start = html.cloneNode(false).outerHTML.replace(/<\/html>$/, "");
    const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
    return doctype + start + html.getHTML({ shadowRoots: roots.slice(1) });
}"#;

impl Browser {
    /// The markup as UTF-8, with a byte-order mark that overrules what the page says of its encoding.
    pub(super) fn rendered(&self, url: &Url) -> anyhow::Result<Vec<u8>> {
        let is_local = url.scheme() == "file";
        let mut chromium = self.launch(Settings { network: self.network || !is_local, ..Settings::default() })?;
        chromium.resize(WINDOW.0, WINDOW.1)?;
        let mut visit = |address: &Url| {
            chromium.navigate(address)?;
            chromium.call::<String>(SERIALIZE, &serde_json::Value::Null)
        };
        let markup = match self.root.as_ref().filter(|_| is_local) {
            None => visit(url)?,
            // The page's scripts can read what is served, so that is the root and no more.
            Some(root) => {
                let server = Server::for_site(root, Scripts::Run)?;
                let address = server.address_of(&address_within(root, url).context("it is outside the root")?);
                // A router in the page knows it by its folder.
                let address = if address.path().ends_with("/index.html") { address.join(".")? } else { address };
                visit(&address)?.replace(address.join("/")?.as_str(), "/")
            }
        };
        Ok(format!("\u{feff}{markup}").into_bytes())
    }
}
