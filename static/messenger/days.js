/** Days and times in the zone of the reader's profile, which the server uses too. */

import { serverTime } from "./chat.js";
import { all } from "./dom.js";

/** @param {string} language @param {Intl.DateTimeFormatOptions} options */
function format(language, options) {
  try {
    return new Intl.DateTimeFormat(language, { ...options, timeZone: document.body.dataset.timezone });
  } catch {
    return new Intl.DateTimeFormat(language, options); // a zone newer than this browser
  }
}

const dates = format("en", { year: "numeric", month: "2-digit", day: "2-digit" });
const times = format(document.documentElement.lang, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** @param {number} moment */
export const timeOf = (moment) => times.format(moment);

/** As in 2030-01-31. @param {number} moment */
export function dayOf(moment) {
  const parts = Object.fromEntries(dates.formatToParts(moment).map(({ type, value }) => [type, value]));
  return `${parts.year}-${parts.month}-${parts.day}`;
}

/** After midnight, "Today" is another day. @param {HTMLElement} root */
export function nameDays(root) {
  const today = dayOf(serverTime());
  const yesterday = new Date(Date.parse(today) - 1).toISOString().slice(0, 10);
  const names = { [today]: root.dataset.today, [yesterday]: root.dataset.yesterday };
  for (const time of all(".starts-day .day time", root)) {
    const name = names[time.getAttribute("datetime") ?? ""] ?? time.title;
    if (time.textContent !== name) time.textContent = name;
  }
}
