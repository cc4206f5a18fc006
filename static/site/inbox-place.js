/** Back returns to the row that the reader left from, even if it was not on the first page. */

import { rowsIn } from "./inbox-list.js";

/** @param {HTMLFormElement} form @param {import("./inbox-list.js").InboxList} list */
export function keepPlace(form, list) {
  const { place } = history.state ?? {};

  function restore() {
    const row = rowsIn(form).find(({ dataset }) => dataset.key === place.key);
    scrollTo(0, row ? scrollY + row.getBoundingClientRect().top - place.top : place.scrolled);
    if (place.isFocused) row?.querySelector("a")?.focus({ preventScroll: true });
  }

  function remember() {
    const rows = rowsIn(form);
    const focused = rows.find((row) => row.contains(document.activeElement));
    const row = focused ?? rows.find((row) => row.getBoundingClientRect().top > 0);
    const top = row?.getBoundingClientRect().top;
    history.replaceState({ place: { rows: rows.length, key: row?.dataset.key, top, scrolled: scrollY, isFocused: !!focused } }, "");
  }

  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (place && visit?.type === "back_forward") {
    form.addEventListener("shown", restore, { once: true });
    list.growTo(place.rows);
  }
  document.addEventListener("click", remember);
  document.addEventListener("scrollend", remember);
}
