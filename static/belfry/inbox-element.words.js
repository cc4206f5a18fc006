/** What `<belfry-inbox>` says itself. Notifications come worded by the server. */

export const ENGLISH = {
  title: "Notifications",
  bell: "Notifications, {count} unread",
  all: "All",
  unread: "Unread",
  readAll: "Mark all read",
  read: "Mark read",
  more: "Show older",
  loading: "Loading…",
  empty: "No notifications yet. New ones appear here by themselves.",
  emptyUnread: "Nothing unread. Choose All to see earlier ones.",
  failed: "That did not work.",
  retry: "Try again",
  reconnecting: "Reconnecting…",
  unauthorized: "Sign in to see your notifications.",
};

/** @type {typeof ENGLISH} */
const GERMAN = {
  title: "Benachrichtigungen",
  bell: "Benachrichtigungen, {count} ungelesen",
  all: "Alle",
  unread: "Ungelesen",
  readAll: "Alle gelesen",
  read: "Als gelesen markieren",
  more: "Ältere anzeigen",
  loading: "Wird geladen…",
  empty: "Noch keine Benachrichtigungen. Neue erscheinen hier von selbst.",
  emptyUnread: "Nichts Ungelesenes. Frühere stehen unter „Alle“.",
  failed: "Das hat nicht geklappt.",
  retry: "Erneut versuchen",
  reconnecting: "Verbindung wird wiederhergestellt…",
  unauthorized: "Melde dich an, um deine Benachrichtigungen zu sehen.",
};

export const LANGUAGES = { en: ENGLISH, de: GERMAN };

/** @param {string} stamp @param {string | undefined} language */
export function ago(stamp, language) {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(stamp)) / 60_000));
  const relative = new Intl.RelativeTimeFormat(language, { numeric: minutes ? "always" : "auto" });
  if (minutes < 60) return relative.format(-minutes, minutes ? "minute" : "second");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  if (minutes < 7 * 24 * 60) return relative.format(-Math.floor(minutes / 24 / 60), "day");
  return new Date(stamp).toLocaleDateString(language, { dateStyle: "medium" });
}
