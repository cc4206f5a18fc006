/** What the scripts say, in the reader's language. The API refuses in English, so each refusal's code is among them. */

import { one } from "./dom.js";

/** @typedef {{status: number, code: string, message: string, fields?: Record<string, string[]>}} Refusal */

export const words = JSON.parse(one("#words").textContent ?? "");

/** Otherwise the server's own, without the name of the API's field. @param {Refusal} refusal @returns {string} */
export function reasonOf({ status, code, message, fields }) {
  if (status === 401 || code === "key_required") return document.body.dataset.loggedOut ?? "";
  return words.refusals[code] ?? Object.values(fields ?? {}).flat()[0] ?? message;
}
