/**
 * Waits until the DOM has been still for half a second, or for five in all. Rules that scripts added through the
 * CSSOM are in no element's text, so they are written out first. It returns the markup.
 */
async function serialize() {
    await new Promise(done => {
        let still = setTimeout(done, 500);
        setTimeout(done, 5000);
        const restart = () => { clearTimeout(still); still = setTimeout(done, 500); };
        new MutationObserver(restart).observe(document, { subtree: true, childList: true, attributes: true });
    });
    const text = sheet => Array.from(sheet.cssRules, rule => rule.cssText).join("\n");
    /** @type {((Document | ShadowRoot) & {body?: HTMLElement})[]} */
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
    const start = /** @type {Element} */ (html.cloneNode(false)).outerHTML.replace(/<\/html>$/, "");
    const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
    return doctype + start + html.getHTML({ shadowRoots: /** @type {ShadowRoot[]} */ (roots.slice(1)) });
}
