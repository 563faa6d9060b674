/**
 * The children, with those of an open shadow tree and of a frame of the same origin.
 * @param {ParentNode & {contentDocument?: Document, shadowRoot?: ShadowRoot}} parent
 */
function childrenOf(parent) {
    return [parent.contentDocument, parent.shadowRoot, parent].flatMap(it => [...it?.children ?? []]);
}
