/** Tells when the user can really see the messages of `<belfry-chat>`. A host may hide it in many ways that fire no event. */
/**
 * Whether the middle of what the window shows of this part is what a click there would hit. That fails for one that
 * is invisible, clipped, moved off the screen, inert or covered.
 * @param {Element} part The scroller, or a row in it. @param {Element} scroller
 */
export function isInSight(part: Element, scroller: Element): boolean;
