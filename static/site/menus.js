/** A `<details class="menu">` closes on Escape, and when a click or the focus lands elsewhere. */

const openMenus = () => [.../** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll(".menu[open]"))];

/** @param {Event} event */
function closeOthers(event) {
  for (const menu of openMenus()) if (!event.composedPath().includes(menu)) menu.open = false;
}

document.addEventListener("click", closeOthers);
document.addEventListener("focusin", closeOthers);

document.addEventListener("keydown", (event) => {
  const innermost = openMenus().at(-1);
  if (event.key !== "Escape" || !innermost) return;
  innermost.open = false;
  innermost.querySelector("summary")?.focus();
});
