/**
 * Keeps an element's height in a CSS variable, so that the page can leave that much room for it.
 * @param {HTMLElement} element @param {string} variable
 */
export function reserveRoom(element, variable) {
  const update = () => document.documentElement.style.setProperty(variable, `${element.offsetHeight}px`);
  // A change of layout inside the observer's own call would be reported as a loop.
  new ResizeObserver(() => requestAnimationFrame(update)).observe(element);
}
