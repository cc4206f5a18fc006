/** Short-lived messages, for the eye and for screen readers. */

import { reserveRoom } from "./reserve.js";

const SHOWN_FOR = 6000;
const MOST_AT_ONCE = 3;

const toasts = /** @type {HTMLElement} */ (document.getElementById("toasts"));
const template = /** @type {HTMLTemplateElement} */ (document.getElementById("toast"));
reserveRoom(toasts, "--toasts-height");

/**
 * @param {string} text
 * @param {{href?: string, error?: boolean}} [options]
 * @returns {HTMLElement} the toast, which stays for as long as it has the pointer or the focus
 */
export function toast(text, { href, error = false } = {}) {
  const element = /** @type {HTMLElement} */ (template.content.firstElementChild?.cloneNode(true));
  element.classList.toggle("error", error);
  element.firstElementChild?.append(href ? Object.assign(document.createElement("a"), { href, text }) : text);
  element.querySelector("button")?.addEventListener("click", () => element.remove());
  toasts.append(element);
  if (toasts.children.length > MOST_AT_ONCE) toasts.firstElementChild?.remove();
  const timer = setInterval(() => {
    if (element.matches(":hover, :focus-within")) return;
    clearInterval(timer);
    element.remove();
  }, SHOWN_FOR);
  return element;
}

/**
 * Shows the server's reason for a failed request, or general advice where there is none.
 * @param {unknown} error
 */
export function toastFailure(error) {
  const reason = error instanceof Error && "status" in error && error.status ? error.message : "";
  toast(reason || (document.body.dataset.failed ?? ""), { error: true });
}

/**
 * Says something to screen readers alone.
 * @param {string} text
 */
export function announce(text) {
  document.getElementById("announcer")?.replaceChildren(text);
}
