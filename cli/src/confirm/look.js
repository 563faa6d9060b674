/**
 * Whether the window scrolls sideways, and the pieces of text and the looks of some elements.
 * A canvas turns a colour of any space into sRGB.
 * Only the text of `display: contents` children is in no box of theirs.
 * @param {number[]} wanted The places of elements in document order.
 */
function look(wanted) {
    const all = document.querySelectorAll("*"), range = new Range();
    const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const blends = colour => ["black", "white"].flatMap(ground => {
        for (pen.fillStyle of [ground, colour]) pen.fillRect(0, 0, 1, 1);
        return Array.from(pen.getImageData(0, 0, 1, 1).data.slice(0, 3));
    });
    const texts = element => [...element.childNodes].flatMap(node => {
        if (node.nodeType == Node.TEXT_NODE) return range.selectNode(node), [...range.getClientRects()];
        return node.nodeType == Node.ELEMENT_NODE && getComputedStyle(node).display == "contents" ? texts(node) : [];
    });
    const { scrollWidth, clientWidth } = document.scrollingElement ?? document.documentElement;
    const elements = wanted.filter(index => all[index]).map(index => {
        const style = getComputedStyle(all[index]);
        return {
            texts: texts(all[index]).map(({ x, y, width, height }) => [x, y, width, height]),
            looks: {
                text: blends(style.color),
                background: blends(style.backgroundColor),
                clips: [style.overflowX, style.overflowY].map(value => value != "visible"),
                is_shown: style.visibility == "visible" && Number(style.opacity) > 0,
            },
        };
    });
    return { scrolls_sideways: scrollWidth > clientWidth, elements };
}
