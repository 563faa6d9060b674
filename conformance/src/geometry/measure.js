/**
 * Stops animations, waits for fonts and images, and measures a document. Reading `offsetTop` starts their loading.
 * @param {Document} page
 */
async function measure(page) {
    const stop = () => page.getAnimations().forEach(animation => animation.cancel());
    stop();
    void page.documentElement.offsetTop;
    const loading = [...page.images].filter(image => (image.loading = 'eager', !image.complete));
    await Promise.allSettled(loading.map(image => image.decode()));
    if (page.fonts.status == 'loading') await page.fonts.ready;
    stop();
    page.defaultView.scrollTo({left: 0, top: 0, behavior: 'instant'});
    return Array.from(page.querySelectorAll('*'), element => {
        const {x, y, width, height} = element.getBoundingClientRect();
        return {tag: element.localName, rect: element.getClientRects().length ? [x, y, width, height] : null};
    });
}
