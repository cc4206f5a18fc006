/** The API refuses in English. The chat's page brings the reader's words for each code. */

import { one } from "./dom.js";

/** @typedef {{status: number, code: string, message: string, fields?: Record<string, string[]>}} Refusal */

const words = JSON.parse(one("#refusals").textContent ?? "");

/** Otherwise the server's own, without the name of the API's field. @param {Refusal} refusal @returns {string} */
export function reasonOf({ status, code, message, fields }) {
  if (status === 401 || code === "key_required") return document.body.dataset.loggedOut ?? "";
  return words[code] ?? Object.values(fields ?? {}).flat()[0] ?? message;
}
