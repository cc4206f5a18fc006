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
 * Makes an element like its fresh copy, in place, so that the focus, a selection, an open menu and loaded
 * pictures survive. `style` belongs to scripts: the server may not send it.
 * @param {Element} old @param {Element} fresh
 */
export function morph(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (name !== "style" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  freshes.forEach((node, index) => {
    const present = olds[index];
    if (!present) old.append(node);
    else if (present.isEqualNode(node)) return;
    else if (node instanceof Element && present instanceof Element && areAlike(present, node)) morph(present, node);
    else present.replaceWith(node);
  });
  for (const extra of olds.slice(freshes.length)) extra.remove();
}

/** A relative time is put into words only when it is added. @param {Element} a @param {Element} b */
const areAlike = (a, b) => a.tagName === b.tagName && a.id === b.id && !b.hasAttribute("data-relative");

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
