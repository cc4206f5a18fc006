import { make } from "../elements/dom.js";

// As on the server, an @ inside a word or an address is none, and a name ends where a word may.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`(?![${UNSPACED}])[\p{L}\p{N}\p{M}_]`;

/**
 * Highlights each @username in a message's text, outside code and links. It is harmless to call twice.
 * @param {Element} text @param {string[]} usernames Of the chat's members. @param {string | undefined} own
 */
export function highlightMentions(text, usernames, own) {
  const lowered = text.textContent?.toLowerCase() ?? "";
  if (!/[@\uff20]/.test(lowered)) return;
  const names = usernames.filter((name) => name && lowered.includes(name.toLowerCase())).sort((a, b) => b.length - a.length);
  if (!names.length) return;
  const choices = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
  const mention = new RegExp(`(?<!${LETTER})([@\uff20](?:${choices}))(?![.+@-]?${LETTER})`, "iu");
  for (const parent of [text, ...text.querySelectorAll("*")]) {
    if (parent.closest("a, code, .mention, .streaming")) continue;
    for (const node of [...parent.childNodes]) {
      const pieces = node instanceof Text ? node.data.split(mention) : [];
      const mark = (/** @type {string} */ piece) =>
        make("span", { className: piece.slice(1).toLowerCase() === own?.toLowerCase() ? "mention me" : "mention" }, piece);
      if (pieces.length > 1) node.replaceWith(...pieces.map((piece, index) => (index % 2 ? mark(piece) : piece)));
    }
  }
}
