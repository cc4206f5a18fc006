/** Small things that the messenger does with elements. */

/**
 * An element that the page's markup is known to have.
 * @param {string} selector @param {ParentNode} [root]
 */
export const one = (selector, root = document) => /** @type {HTMLElement} */ (root.querySelector(selector));

/** @param {string} selector @param {ParentNode} [root] */
export const all = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @param {Event} event @param {string} selector @returns {HTMLElement | null} */
export const closest = (event, selector) => (event.target instanceof Element ? event.target.closest(selector) : null);

/** @param {HTMLElement} template */
export const copyOf = (template) =>
  /** @type {HTMLElement} */ (document.importNode(/** @type {HTMLTemplateElement} */ (template).content, true).firstElementChild);

/** Puts a name into a translated text. @param {string | undefined} text @param {string} name */
export const naming = (text, name) => (text ?? "").replace("{name}", () => `\u2068${name}\u2069`);

export const isTouch = () => matchMedia("(pointer: coarse)").matches;

/**
 * Lets the up and down arrows move the focus between the items of a container.
 * @param {HTMLElement} container @param {string} selector
 */
export function arrowKeys(container, selector) {
  container.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const items = step ? all(selector, container).filter((item) => item.getClientRects().length) : [];
    const index = items.findIndex((item) => item.contains(document.activeElement));
    if (!step || index < 0 || event.defaultPrevented || event.altKey || event.metaKey) return;
    event.preventDefault();
    items[index + step]?.focus();
  });
}
