/**
 * Writes a page into a frame once for each width, so that no layout builds on an earlier one.
 * @param {typeof globalThis.measure} measure
 * @param {{html: string, widths: number[], height: number}} job
 */
async function measureInFrame(measure, {html, widths, height}) {
    const frame = document.querySelector('iframe') ?? document.body.appendChild(document.createElement('iframe'));
    const results = [];
    for (const width of widths) {
        frame.style.cssText = `border: 0; width: ${width}px; height: ${height}px`;
        const page = frame.contentDocument;
        page.open();
        page.write(html);
        page.close();
        results.push(await measure(page));
    }
    return results;
}
