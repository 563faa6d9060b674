/**
 * Moves each width in a media query by the same amount. The sheets of other origins cannot be read.
 * @param {number} shift
 */
function shiftBreakpoints(shift) {
    const shifted = feature => feature.replace(/[\d.]+[a-z]+/g, length => `calc(${length} + ${shift}px)`);
    const visit = holder => {
        const { media } = holder;
        if (media?.length) media.mediaText = media.mediaText.replace(/\([^()]*(?<!device-)width[^()]*\)/g, shifted);
        try {
            for (const rule of holder.styleSheet?.cssRules ?? holder.cssRules ?? []) visit(rule);
        } catch {}
    };
    for (const sheet of document.styleSheets) visit(sheet);
}
