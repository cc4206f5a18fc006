/** What `<belfry-inbox>` says itself. Notifications come worded by the server. */

export const ENGLISH = {
  title: "Notifications",
  bell: "Notifications, {count} unread",
  all: "All",
  unread: "Unread",
  snoozed: "Snoozed",
  archived: "Archived",
  settings: "Settings",
  back: "Back",
  options: "Options",
  markUnread: "Mark unread",
  archive: "Archive",
  unarchive: "Move to inbox",
  snoozeHour: "Snooze for an hour",
  snoozeMorning: "Snooze until the morning",
  snoozeWeek: "Snooze for a week",
  until: "Until {time}",
  members: "Show all {count}",
  wasArchived: "Moved to the archive.",
  wasSnoozed: "It will come back later.",
  undo: "Undo",
  dismiss: "Dismiss",
  readAll: "Mark all read",
  read: "Mark read",
  more: "Show older",
  loading: "Loading…",
  empty: "No notifications yet. New ones appear here by themselves.",
  emptyUnread: "Nothing unread. Choose All to see earlier ones.",
  emptyCategory: "Nothing in this category. Choose All to see the others.",
  emptySnoozed: "Nothing snoozed. Snooze a notification from its options, and it comes back later.",
  emptyArchived: "Nothing archived. Archive a notification from its options to keep it out of the way.",
  emptyGroup: "Nothing is left in this group.",
  alreadyChosen: "Another choice has already been made.",
  failed: "That did not work.",
  retry: "Try again",
  reconnecting: "Reconnecting…",
  unauthorized: "Sign in to see your notifications.",
};

/** @typedef {typeof ENGLISH} Words */

/** @type {Words} */
const GERMAN = {
  title: "Benachrichtigungen",
  bell: "Benachrichtigungen, {count} ungelesen",
  all: "Alle",
  unread: "Ungelesen",
  snoozed: "Später",
  archived: "Archiviert",
  settings: "Einstellungen",
  back: "Zurück",
  options: "Optionen",
  markUnread: "Als ungelesen markieren",
  archive: "Archivieren",
  unarchive: "Zurück in den Eingang",
  snoozeHour: "In einer Stunde erinnern",
  snoozeMorning: "Am nächsten Morgen erinnern",
  snoozeWeek: "In einer Woche erinnern",
  until: "Bis {time}",
  members: "Alle {count} anzeigen",
  wasArchived: "Ins Archiv verschoben.",
  wasSnoozed: "Du wirst später erinnert.",
  undo: "Rückgängig",
  dismiss: "Schließen",
  readAll: "Alle gelesen",
  read: "Als gelesen markieren",
  more: "Ältere anzeigen",
  loading: "Wird geladen…",
  empty: "Noch keine Benachrichtigungen. Neue erscheinen hier von selbst.",
  emptyUnread: "Nichts Ungelesenes. Frühere stehen unter „Alle“.",
  emptyCategory: "Nichts in dieser Kategorie. Die übrigen stehen unter „Alle“.",
  emptySnoozed: "Nichts für später. In den Optionen einer Benachrichtigung kannst du dich an sie erinnern lassen.",
  emptyArchived: "Nichts archiviert. Archiviere eine Benachrichtigung über ihre Optionen, um sie beiseitezulegen.",
  emptyGroup: "In dieser Gruppe ist nichts mehr.",
  alreadyChosen: "Es wurde schon etwas anderes gewählt.",
  failed: "Das hat nicht geklappt.",
  retry: "Erneut versuchen",
  reconnecting: "Verbindung wird wiederhergestellt…",
  unauthorized: "Melde dich an, um deine Benachrichtigungen zu sehen.",
};

export const LANGUAGES = { en: ENGLISH, de: GERMAN };

/** @param {string} stamp @param {string | undefined} language */
export const moment = (stamp, language) => new Date(stamp).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} stamp @param {string | undefined} language */
export function ago(stamp, language) {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(stamp)) / 60_000));
  const relative = new Intl.RelativeTimeFormat(language, { numeric: minutes ? "always" : "auto" });
  if (minutes < 60) return relative.format(-minutes, minutes ? "minute" : "second");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  if (minutes < 7 * 24 * 60) return relative.format(-Math.floor(minutes / 24 / 60), "day");
  return new Date(stamp).toLocaleDateString(language, { dateStyle: "medium" });
}
