/** What `<belfry-chats>` says itself. */

const en = {
  title: "Chats",
  all: "All",
  requests: "Requests",
  archived: "Archived",
  search: "Find a chat",
  more: "Show older",
  unreadChats: "Unread chats: {count}",
  unread: "{count} unread",
  muted: "Muted",
  you: "You",
  onlyYou: "Only you",
  erased: "Deleted account",
  message: "Message",
  noMessages: "No messages yet",
  deleted: "This message was deleted.",
  folded: "From someone you have blocked",
  loading: "Loading…",
  empty: "No chats here yet.",
  noMatch: "No chat matches. Try another name.",
  failed: "That did not work.",
  reconnecting: "Reconnecting…",
  unauthorized: "Sign in to chat.",
};

/** @type {typeof en} */
const de = {
  title: "Chats",
  all: "Alle",
  requests: "Anfragen",
  archived: "Archiviert",
  search: "Chat suchen",
  more: "Ältere anzeigen",
  unreadChats: "Ungelesene Chats: {count}",
  unread: "{count} ungelesen",
  muted: "Stumm",
  you: "Du",
  onlyYou: "Nur du",
  erased: "Gelöschtes Konto",
  message: "Nachricht",
  noMessages: "Noch keine Nachrichten",
  deleted: "Diese Nachricht wurde gelöscht.",
  folded: "Von jemandem, den du blockiert hast",
  loading: "Wird geladen…",
  empty: "Hier gibt es noch keine Chats.",
  noMatch: "Kein Chat passt. Versuche einen anderen Namen.",
  failed: "Das hat nicht geklappt.",
  reconnecting: "Verbindung wird wiederhergestellt…",
  unauthorized: "Melde dich an, um zu chatten.",
};

/** @typedef {typeof en & Record<string, string>} Words */

export const LANGUAGES = { en, de };
