/** Finds people as their name is typed. Those who are ticked stay in the list. */

import { fetchHtml } from "../site/page.js";
import { all, one } from "./dom.js";

/** @param {HTMLElement} element @param {import("./pane.js").Pane} pane */
export function openPicker(element, pane) {
  const field = /** @type {HTMLInputElement} */ (element);
  const list = one("#people", pane.element);
  const jobs = pane.jobs(200);

  async function find() {
    const found = await fetchHtml(`${field.dataset.url}&${new URLSearchParams({ q: field.value })}`);
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const present = new Map(all("li[data-id]", list).map((row) => [row.dataset.id, row]));
    const offered = all("li", found).map((row) => present.get(row.dataset.id) ?? row);
    list.replaceChildren(...new Set([...offered, ...all("li:has(:checked)", list)]));
    if (list.contains(focused)) focused.focus();
  }

  field.addEventListener("input", () => jobs.add(find));

  // Enter would press the form's first button, which is the Find of a page without this script.
  field.form?.querySelector("[name=find]")?.remove();
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
    event.preventDefault();
    list.querySelector("input")?.focus();
  });
}
