import { one } from "./dom.js";

/** The tab's title begins with the bell's count, and ends with the site's name. */
const ending = document.title.slice(document.title.lastIndexOf(" · "));

/** @param {string} title */
export function setTitle(title) {
  const count = Number(one("#bell").dataset.count) ? `${document.title.split(" ")[0]} ` : "";
  document.title = count + title + ending;
}
