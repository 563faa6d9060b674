/**
 * Whether the page has loaded, is not being left, and has been still since the last call or restless for 2 s.
 * It does not wait in the page: Firefox may never answer a call whose page is left meanwhile.
 * @param {boolean} hasStayed Whether a navigation has come to nothing.
 */
function settle(hasStayed) {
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
}
