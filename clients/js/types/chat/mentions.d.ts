/**
 * Highlights each @username in a message's text, outside code and links. It is harmless to call twice.
 * @param {Element} text @param {string[]} usernames Of the chat's members. @param {string | undefined} own
 */
export function highlightMentions(text: Element, usernames: string[], own: string | undefined): void;
