/** @typedef {{x: number, y: number, width: number, height: number, visible: boolean}} Frame */
/** @typedef {{index?: number, xpath: string, counts: Map<string, number>, hasHand?: boolean, frame?: Frame}} Above */
/** @typedef {Element & {contentDocument?: Document, type?: string, value?: unknown}} AnyElement */

/**
 * Brings animations to rest, and reads every element and everything that can be clicked.
 */
async function capture() {
    void document.documentElement.offsetTop;
    const loading = [...document.images].filter(image => (image.loading = 'eager', !image.complete));
    const loaded = Promise.allSettled([document.fonts.ready, ...loading.map(image => image.decode())]);
    if (loading.length || document.fonts.status == 'loading')
        await Promise.race([loaded, new Promise(done => setTimeout(done, 3000))]);
    for (const animation of document.getAnimations()) try { animation.finish(); } catch { animation.cancel(); }
    window.scrollTo({left: 0, top: 0, behavior: 'instant'});
    const tidy = text => text.replace(/\s+/g, ' ').trim().toWellFormed();
    const nodes = [], actions = [];
    /** @type {[AnyElement, Above][]} */
    const pending = [[document.documentElement, {xpath: '', counts: new Map()}]];
    while (pending.length) {
        const [element, above] = pending.pop(), tag = element.localName.toLowerCase(), {frame} = above;
        above.counts.set(tag, (above.counts.get(tag) ?? 0) + 1);
        const place = above.counts.get(tag), xpath = `${above.xpath}/${tag.toUpperCase()}${place > 1 ? `[${place}]` : ''}`;
        const style = getComputedStyle(element), box = element.getBoundingClientRect(), {width, height} = box;
        const x = box.x + (frame?.x ?? 0), y = box.y + (frame?.y ?? 0);
        const isInView = !frame || frame.visible && box.right <= frame.width + 1 && box.bottom <= frame.height + 1;
        const visible = isInView && element.checkVisibility({opacityProperty: true, visibilityProperty: true});
        const hasHand = style.cursor == 'pointer';
        const here = {index: nodes.length, xpath, counts: new Map(), hasHand, frame: element.contentDocument
            ? {x: x + element.clientLeft, y: y + element.clientTop, width, height, visible} : frame};
        for (const child of childrenOf(element).reverse()) pending.push([child, here]);
        const clickable = visible && !frame && !element.matches('html, body, :disabled, [download]') && (
            element.matches('a[href], button, summary, [role=button], [role=tab], [type=submit], [type=button]')
            || hasHand && !above.hasHand && !element.closest('a[href], button')
            || !element.dispatchEvent(new Event('boxproof-handles', {cancelable: true, composed: true})));
        const own = [...element.childNodes].filter(child => child.nodeType == 3).map(child => child.nodeValue);
        const isField = tag == 'input' || tag == 'button', isPlain = /inset|outset/.test(style.borderTopStyle);
        nodes.push({
            parent: above.index ?? null, tag, xpath, visible, clickable,
            attributes: Object.fromEntries([...element.attributes].map(it => [it.name, tidy(it.value.slice(0, 500))])),
            text: element.matches('script, style, noscript') ? '' : tidy(own.join(' ')),
            rect: element.getClientRects().length ? [x, y, width, height] : null,
            z_index: parseInt(style.zIndex) || null,
            painted: style.backgroundColor != 'rgba(0, 0, 0, 0)' || style.backgroundImage != 'none'
                || /[1-9]/.test(style.borderWidth),
            inline: style.display.startsWith('inline'),
            native: /^(select|textarea|progress|meter|audio|video)$/.test(tag) || isField && (
                isPlain || !/^(text|email|password|search|tel|url|submit|button|reset)$/.test(element.type)),
        });
        /** @type {HTMLAnchorElement | SVGAElement | null} */
        const link = element.closest('a[href]');
        const href = typeof link?.href == 'string' ? link.href : null;
        if (clickable && width * height > 0)
            actions.push({xpath, href, text: tidy(tidy(element.textContent || String(element.value ?? '')).slice(0, 80))});
    }
    return {url: document.URL, is_error: /^(about|chrome-error):/.test(document.documentURI), nodes, actions};
}
