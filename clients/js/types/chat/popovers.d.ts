/**
 * Puts an open popover under its button, or else above it, and inside the window. Styles read `--top` and `--left`.
 * @param {HTMLElement} popover @param {Element} button @param {boolean} [leftwards]
 */
export function placeBy(popover: HTMLElement, button: Element, leftwards?: boolean): void;
