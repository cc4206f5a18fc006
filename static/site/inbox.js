/** The inbox page. */

import { InboxList } from "./inbox-list.js";
import { keepPlace } from "./inbox-place.js";
import { enableSelection } from "./inbox-selection.js";
import "./quiet.js";

const LOOK_FOR_HELD_EVERY = 5000;

const form = /** @type {HTMLFormElement} */ (document.getElementById("inbox"));
const list = new InboxList(form);
enableSelection(form);
keepPlace(form, list);

// Holding is meant to disturb no device, so no event tells of it.
if (form.dataset.view === "held") setInterval(() => list.refresh(), LOOK_FOR_HELD_EVERY);

document.addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (!target.closest(".top-bar, .inbox-filter[open], #toasts, dialog")) list.move(event);
});
