/**
 * Scrolls, waits until that is painted, and returns where to.
 * What would follow the window is pictured only at the top, to which it comes back.
 * @param {number} left
 * @param {number} top
 */
async function scrollToTile(left, top) {
    for (const [element, style] of globalThis.boxproofPinned ?? []) element.style.cssText = style;
    globalThis.boxproofPinned = [];
    /** @type {Iterable<HTMLElement>} */
    const elements = left || top ? document.querySelectorAll('*') : [];
    for (const element of elements) {
        const cure = {fixed: 'opacity: 0', sticky: 'position: static'}[getComputedStyle(element).position];
        if (!cure) continue;
        globalThis.boxproofPinned.push([element, element.style.cssText]);
        element.style.cssText += `; ${cure} !important; transition: none !important`;
    }
    window.scrollTo({left, top, behavior: 'instant'});
    // WebKit pictures the last frame that it painted. A window that is out of sight may paint none.
    await new Promise(resolve => {
        requestAnimationFrame(() => requestAnimationFrame(resolve));
        setTimeout(resolve, 2000);
    });
    return [scrollX, scrollY].map(place => Math.max(0, Math.round(place)));
}
