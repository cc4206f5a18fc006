/** Makes an element look like a newer copy of itself, and keeps what the reader is doing: focus, drafts, open menus. */

/**
 * @param {Node} old
 * @param {Node} fresh
 */
export function morph(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("[data-composer]") || (old.matches("time") && same(old, fresh, "datetime"))) return;

  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || name === "aria-busy" || same(old, fresh, name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }

  // Whatever stays is never moved, since moving an element takes the focus from it.
  const left = [...old.childNodes];
  for (const child of [...fresh.childNodes]) {
    const at = child instanceof Element ? left.findIndex((each) => alike(each, child)) : alike(left[0], child) ? 0 : -1;
    if (at < 0) {
      old.insertBefore(child, left[0] ?? null);
    } else {
      left.splice(0, at).forEach(drop);
      morph(/** @type {Node} */ (left.shift()), child);
    }
  }
  left.forEach(drop);
}

/**
 * @param {Node | undefined} one
 * @param {Node} other
 */
function alike(one, other) {
  if (one?.nodeName !== other.nodeName) return false;
  if (!(one instanceof Element && other instanceof Element)) return true;
  return one.id === other.id && same(one, other, "action") && one.classList[0] === other.classList[0];
}

/**
 * @param {Element} one
 * @param {Element} other
 * @param {string} attribute
 */
function same(one, other, attribute) {
  return one.getAttribute(attribute) === other.getAttribute(attribute);
}

/** @param {ChildNode} node */
function drop(node) {
  const hasDraft = node instanceof Element && [...node.querySelectorAll("textarea")].some((box) => box.value);
  if (!hasDraft) node.remove();
}
