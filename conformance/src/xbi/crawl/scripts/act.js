/**
 * Fills in the fields, and then clicks the element at an XPath or, without one, submits the last field's form.
 * It returns false if there is nothing to click or submit.
 * @param {{xpath: string | null, fields: [string, string][]}} action
 */
function act({xpath, fields}) {
    /** @type {(selector: string) => HTMLInputElement[]} */
    const all = selector => Array.from(document.querySelectorAll(selector));
    /** @type {HTMLFormElement | undefined} */
    let form;
    for (const [selector, value] of fields) for (const field of all(selector)) {
        if (/^(checkbox|radio)$/.test(field.type)) field.checked = value != 'off';
        else field.value = value;
        for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, {bubbles: true}));
        form = field.form;
    }
    const target = xpath ? xpath.split('/').slice(1).reduce((parent, step) => {
        const [tag, place] = step.split(/[[\]]/);
        return parent && childrenOf(parent).filter(it => it.localName.toUpperCase() == tag)[Number(place ?? 1) - 1];
    }, /** @type {ParentNode} */ (document)) : form;
    if (!target) return false;
    const frames = all('iframe[name], frame[name]').map(frame => frame.name);
    for (const opener of all('[target]'))
        if (!frames.includes(opener.getAttribute('target'))) opener.setAttribute('target', '_self');
    for (const link of all('[ping]')) link.removeAttribute('ping');
    window.addEventListener('beforeunload', () => globalThis.leaving = true);
    const options = {bubbles: true, cancelable: true, composed: true};
    setTimeout(() => {
        if (!xpath) return form.requestSubmit();
        for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
            target.dispatchEvent(new (type[0] == 'p' ? PointerEvent : MouseEvent)(type, options));
    });
    return true;
}
