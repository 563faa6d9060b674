//! What a crawl runs in the page.

/// Runs before the page's own scripts. It notes click handlers and open requests, and answers questions about them
/// through events. It keeps new windows in the tab, seeds `Math.random`, and can put the clock forward.
///
/// With `readOnly`, it closes the ways that BiDi's interception misses: sockets, shared and service workers, and
/// requests from a page that is being left.
pub(super) const PRELOAD: &str = "({seed, skew, readOnly, isLogin}) => {
    const handled = new WeakSet(), listen = EventTarget.prototype.addEventListener;
    let requests = 0;
    const around = (owner, name, apply) => owner[name] = new Proxy(owner[name], {apply});
    around(EventTarget.prototype, 'addEventListener', (original, target, values) => {
        if (values[0] == 'click' && target instanceof Element) handled.add(target);
        return Reflect.apply(original, target, values);
    });
    around(window, 'fetch', (original, target, values) =>
        (requests++, Reflect.apply(original, target, values).finally(() => requests--)));
    around(XMLHttpRequest.prototype, 'send', (original, target, values) => {
        requests++;
        listen.call(target, 'loadend', () => requests--, {once: true});
        return Reflect.apply(original, target, values);
    });
    const answer = (question, test) =>
        listen.call(window, question, it => test(it.composedPath()[0]) && it.preventDefault(), true);
    answer('boxproof-handles', target => handled.has(target) || target.onclick);
    answer('boxproof-waits', () => requests > 0);
    window.open = url => (url && location.assign(url), null);
    window.print = () => {};
    if (readOnly) {
        const refuse = () => Promise.reject(new TypeError('The crawl is read-only'));
        if (window.ServiceWorkerContainer) ServiceWorkerContainer.prototype.register = refuse;
        delete window.SharedWorker;
        if (!isLogin) {
            const isRead = method => /^(GET|HEAD)$/i.test(method ?? 'GET');
            around(window, 'fetch', (original, target, values) =>
                isRead(values[1]?.method ?? values[0]?.method) ? Reflect.apply(original, target, values) : refuse());
            // Nothing answers at a `blob:` address that was never made.
            around(XMLHttpRequest.prototype, 'open', (original, target, [method, url, ...rest]) =>
                original.call(target, method, isRead(method) ? url : 'blob:refused', ...rest));
            // Each browser shows a stopped form in its own way.
            const posts = (form, button) => /post/i.test(button?.formMethod || form.getAttribute('method'));
            listen.call(window, 'submit', it => posts(it.target, it.submitter) && it.preventDefault(), true);
            around(HTMLFormElement.prototype, 'submit', (original, form) => void (posts(form) || original.call(form)));
            Navigator.prototype.sendBeacon = () => false;
            WebSocket.prototype.send = () => {};
            delete window.fetchLater;
        }
    }
    Math.random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
    if (skew) {
        const now = Date.now;
        Date.now = () => now() + skew;
        window.Date = new Proxy(Date, {
            construct: (original, values, target) =>
                Reflect.construct(original, values.length ? values : [now() + skew], target),
        });
    }
}";

/// Whether the page has loaded, is not being left, and has been still since the last call or restless for 2 s.
/// It does not wait in the page: Firefox may never answer a call whose page is left meanwhile.
pub(super) const SETTLE: &str = "hasStayed => {
    if (hasStayed) globalThis.leaving = false;
    if (globalThis.leaving || document.readyState != 'complete') return false;
    const watch = globalThis.watching ??= {began: performance.now(), changed: true};
    if (!watch.observer) {
        watch.observer = new MutationObserver(() => watch.changed = true);
        watch.observer.observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
    }
    const isBusy = watch.changed || !document.dispatchEvent(new Event('boxproof-waits', {cancelable: true}));
    watch.changed = false;
    if (isBusy && performance.now() - watch.began < 2000) return false;
    watch.observer.disconnect();
    globalThis.watching = null;
    return true;
}";

/// Defines `childrenOf`, which takes in open shadow trees and frames of the same origin.
macro_rules! with_children {
    ($function:literal) => {
        concat!(
            "(childrenOf => ",
            $function,
            ")(parent => [parent.contentDocument, parent.shadowRoot, parent].flatMap(it => [...it?.children ?? []]))"
        )
    };
}

/// Brings animations to rest, and reads every element and everything that can be clicked.
pub(super) const CAPTURE: &str = with_children!("async () => {
    document.documentElement.offsetTop;
    const loading = [...document.images].filter(image => (image.loading = 'eager', !image.complete));
    const loaded = Promise.allSettled([document.fonts.ready, ...loading.map(image => image.decode())]);
    if (loading.length || document.fonts.status == 'loading')
        await Promise.race([loaded, new Promise(done => setTimeout(done, 3000))]);
    for (const animation of document.getAnimations()) try { animation.finish(); } catch { animation.cancel(); }
    window.scrollTo({left: 0, top: 0, behavior: 'instant'});
    const tidy = text => text.replace(/\\s+/g, ' ').trim().toWellFormed();
    const nodes = [], actions = [], pending = [[document.documentElement, {xpath: '', counts: new Map()}]];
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
        const own = [...element.childNodes].filter(child => child.nodeType == 3).map(child => child.data);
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
        const link = element.closest('a[href]'), href = typeof link?.href == 'string' ? link.href : null;
        if (clickable && width * height > 0)
            actions.push({xpath, href, text: tidy(tidy(element.textContent || String(element.value ?? '')).slice(0, 80))});
    }
    return {url: document.URL, is_error: /^(about|chrome-error):/.test(document.documentURI), nodes, actions};
}");

/// Fills in the fields, and then clicks the element at an XPath or, without one, submits the last field's form.
/// It returns false if there is nothing to click or submit.
pub(super) const ACT: &str = with_children!(
    "({xpath, fields}) => {
    let form;
    for (const [selector, value] of fields) for (const field of document.querySelectorAll(selector)) {
        if (/^(checkbox|radio)$/.test(field.type)) field.checked = value != 'off';
        else field.value = value;
        for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, {bubbles: true}));
        form = field.form;
    }
    const target = xpath ? xpath.split('/').slice(1).reduce((parent, step) => {
        const [tag, place] = step.split(/[\\[\\]]/);
        return parent && childrenOf(parent).filter(it => it.localName.toUpperCase() == tag)[(place ?? 1) - 1];
    }, document) : form;
    if (!target) return false;
    const frames = [...document.querySelectorAll('iframe[name], frame[name]')].map(frame => frame.name);
    for (const opener of document.querySelectorAll('[target]'))
        if (!frames.includes(opener.getAttribute('target'))) opener.setAttribute('target', '_self');
    for (const link of document.querySelectorAll('[ping]')) link.removeAttribute('ping');
    window.addEventListener('beforeunload', () => globalThis.leaving = true);
    const options = {bubbles: true, cancelable: true, composed: true};
    setTimeout(() => {
        if (!xpath) return form.requestSubmit();
        for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
            target.dispatchEvent(new (type[0] == 'p' ? PointerEvent : MouseEvent)(type, options));    });
    return true;
}"
);

/// Forgets what earlier clicks have stored. A page without an origin has no storage.
pub(super) const FORGET: &str = "() => { try { localStorage.clear(); sessionStorage.clear(); } catch {} }";
