/** A `<details class="menu">` closes on Escape, and when a click or the focus lands elsewhere. It opens where it fits. */

const openMenus = () => [.../** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll(".menu[open]"))];

/** @param {Event} event */
function closeOthers(event) {
  for (const menu of openMenus()) if (!event.composedPath().includes(menu)) menu.open = false;
}

/** @param {Event} event */
function keepOnScreen({ target }) {
  const items = target instanceof Element && target.matches(".menu[open]") && target.querySelector(":scope > .menu-items");
  if (!(items instanceof HTMLElement) || getComputedStyle(items).position !== "absolute") return;
  items.style.insetBlock = items.style.translate = "";
  const { left, bottom, height } = items.getBoundingClientRect();
  const page = getComputedStyle(document.documentElement);
  const [ceiling, floor] = [parseFloat(page.scrollPaddingTop), innerHeight - (parseFloat(page.scrollPaddingBottom) || 0)];
  if (left < 0) items.style.translate = `${-left}px`;
  if (bottom <= floor) return;
  if (/** @type {Element} */ (target).getBoundingClientRect().top - height > ceiling) items.style.insetBlock = "auto calc(100% + 0.25rem)";
  else items.scrollIntoView({ block: "nearest" });
}

document.addEventListener("toggle", keepOnScreen, { capture: true });
document.addEventListener("click", closeOthers);
document.addEventListener("focusin", closeOthers);

document.addEventListener("keydown", (event) => {
  const innermost = openMenus().at(-1);
  if (event.key !== "Escape" || !innermost) return;
  innermost.open = false;
  innermost.querySelector("summary")?.focus();
});
