/** Sends a test without leaving the page, and follows it until its outcome is known. */

import { belfry, fetchHtml, submit, toastFailure } from "./page.js";

const EVERY = 1500;
const MOST_LOOKS = 20;

const form = /** @type {HTMLFormElement} */ (document.getElementById("channels"));
let timer = 0;

/** @param {DocumentFragment} answer @param {number} looksLeft */
function show(answer, looksLeft) {
  const lines = answer.querySelectorAll("[aria-live]");
  form.querySelectorAll("[aria-live]").forEach((line, at) => {
    const outcome = lines[at]?.getAttribute("data-outcome");
    if (!outcome || outcome === line.getAttribute("data-outcome")) return;
    line.setAttribute("data-outcome", outcome);
    line.replaceChildren(...lines[at].childNodes);
  });
  clearTimeout(timer);
  if (looksLeft && answer.querySelector("[data-waiting]")) timer = setTimeout(look, EVERY, looksLeft - 1);
}

/** @param {number} looksLeft */
function look(looksLeft) {
  fetchHtml(form.action).then((answer) => show(answer, looksLeft), toastFailure);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(form, event.submitter).then((answer) => show(answer, MOST_LOOKS), toastFailure);
});

belfry.on("notification", () => look(0));
