/**
 * Runs before the page's own scripts. It notes click handlers and open requests, and answers questions about them
 * through events. It keeps new windows in the tab, seeds `Math.random`, and can put the clock forward.
 *
 * With `readOnly`, it closes the ways that BiDi's interception misses: sockets, shared and service workers, and
 * requests from a page that is being left.
 * @param {{seed: number, skew: number, readOnly: boolean, isLogin: boolean}} options
 */
function preload({seed, skew, readOnly, isLogin}) {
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
            delete globalThis.fetchLater;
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
}
