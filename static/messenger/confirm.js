/** A button with `data-confirm` asks that question before it submits its form. */

import { one } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (one("#confirm"));
let confirmed = false;

document.addEventListener("submit", ask, { capture: true });

/** @param {SubmitEvent} event */
function ask(event) {
  const button = event.submitter;
  if (confirmed || !button?.dataset.confirm) return;
  event.preventDefault();
  event.stopPropagation();
  one("#confirm-question").textContent = button.dataset.confirm;
  one("[value=yes]", dialog).textContent = button.textContent;
  dialog.returnValue = "";
  dialog.onclose = () => {
    if (!dialog.returnValue || !button.isConnected) return;
    confirmed = true;
    /** @type {HTMLFormElement} */ (event.target).requestSubmit(button);
    confirmed = false;
  };
  dialog.showModal();
}
