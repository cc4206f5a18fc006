/** Tells when the user can really see the messages of `<belfry-chat>`. A host may hide it in many ways that fire no event. */

/**
 * Whether the middle of what the window shows of this part is what a click there would hit. That fails for one that
 * is invisible, clipped, moved off the screen, inert or covered.
 * @param {Element} part The scroller, or a row in it. @param {Element} scroller
 */
export function isInSight(part, scroller) {
  const [own, frame] = [part.getBoundingClientRect(), scroller.getBoundingClientRect()];
  const [top, bottom] = [Math.max(own.top, frame.top, 0), Math.min(own.bottom, frame.bottom, innerHeight)];
  const [left, right] = [Math.max(own.left, 0), Math.min(own.right, innerWidth)];
  if (document.hidden || top >= bottom || left >= right || !part.checkVisibility({ checkOpacity: true })) return false;
  const root = /** @type {ShadowRoot} */ (part.getRootNode());
  const hit = root.elementFromPoint((left + right) / 2, (top + bottom) / 2);
  if (hit?.closest(".viewer")) return false;
  // A card is the host's child, and the menu and the jump button lie over the rows.
  return hit !== root.host && (root.contains(hit) || root.host.contains(hit));
}
