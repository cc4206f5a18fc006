/** The inbox page. */

import { InboxList } from "./inbox-list.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("inbox"));
const list = new InboxList(form);

document.addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (!target.closest(".top-bar, .inbox-filter[open], #toasts")) list.move(event);
});
