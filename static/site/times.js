/** Keeps each `<time data-relative>` up to date, including those added later. */

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const language = document.documentElement.lang;
const relative = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
const inDays = new Intl.RelativeTimeFormat(language);
const date = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeZone: "UTC" });

/** @param {string} stamp with the offset of the reader's time zone, so its date is the reader's */
function describe(stamp) {
  const ahead = Date.parse(stamp) - Date.now();
  const distance = Math.abs(ahead);
  if (distance < MINUTE) return relative.format(0, "second");
  if (distance < HOUR) return relative.format(Math.trunc(ahead / MINUTE), "minute");
  if (distance < DAY) return relative.format(Math.round(ahead / HOUR), "hour");
  if (distance < 7 * DAY) return inDays.format(Math.round(ahead / DAY), "day");
  return date.format(new Date(stamp.slice(0, 10)));
}

/** @param {Element} root */
export function updateTimes(root) {
  for (const time of root.querySelectorAll("time[data-relative]")) {
    const text = describe(time.getAttribute("datetime") ?? "");
    if (time.textContent !== text) time.textContent = text;
  }
}

updateTimes(document.body);
setInterval(updateTimes, MINUTE / 2, document.body);

new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes) {
    if ([...addedNodes].some((node) => node instanceof Element)) updateTimes(/** @type {Element} */ (target));
  }
}).observe(document.body, { childList: true, subtree: true });
