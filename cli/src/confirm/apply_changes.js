/**
 * Sets properties, or spaces text out. Every value is read before any is written, since the spacings are inherited.
 * @param {{selector: string, property: string | null, value: number}[]} changes
 */
async function applyChanges(changes) {
    const set = (element, name, pixels) => element.style?.setProperty(name, `${pixels}px`, "important");
    const normal = style => {
        const probe = document.documentElement.appendChild(document.createElement("boxproof-probe"));
        probe.style.cssText = `all: initial; position: fixed; font: ${style.fontWeight} 1000px ${style.fontFamily}`;
        probe.textContent = "x";
        const ratio = probe.offsetHeight / 1000;
        probe.remove();
        return ratio;
    };
    void document.documentElement.offsetTop;
    await document.fonts.ready;
    const ratios = {};
    const spacings = (element, share) => {
        const style = getComputedStyle(element), em = parseFloat(style.fontSize);
        const line = style.lineHeight == "normal" ? em * (ratios[style.fontWeight + style.fontFamily] ??= normal(style)) : 0;
        const limits = { "line-height": 1.5, "letter-spacing": 0.12, "word-spacing": 0.16 };
        if (element.localName == "p") limits["margin-bottom"] = 2;
        return Object.entries(limits).map(([name, limit]) => {
            const own = parseFloat(style.getPropertyValue(name)) || (name == "line-height" ? line : 0);
            return [element, name, own + Math.max(0, limit * em - own) * share];
        });
    };
    const settings = changes.flatMap(({ selector, property, value }) => property
        ? Array.from(document.querySelectorAll(selector), element => [element, property, value])
        : Array.from(document.querySelectorAll("*"), element => spacings(element, value / 100)).flat());
    for (const setting of settings) set(...setting);
}
