/** Names and short texts, as the elements word what the server has let the reader see. */

/** @import { Chat, Message, Person } from "../stores/shapes.js" */
import { make } from "../elements/dom.js";

const TONES = 6;

/** @param {Person} person */
export const nameOf = (person) => person.display_name || person.username;

/** @param {Chat} chat @param {{erased: string, onlyYou: string}} words */
export function chatName({ kind, title, peer, people, member_count }, words) {
  if (kind === "direct") return peer ? nameOf(peer) : words.erased;
  return title || people.map(nameOf).join(", ") + (member_count > people.length + 1 ? ", …" : "") || words.onlyYou;
}

/** One line, without the marks that format it. It is empty if the user blocks its sender. @param {Message} message */
export function previewOf({ html, content, attachments, blocked }) {
  if (blocked) return "";
  // The server has cleaned `html`. React Native has no document to parse it with.
  const text = globalThis.document ? make("template", { innerHTML: html }).content.textContent : content;
  return text?.trim().replace(/\s+/g, " ").slice(0, 200) || attachments.map(({ name }) => name).join(", ");
}

/** @param {Message} message @returns {import("./drafts.js").Quote} */
export const quoteOf = (message) => ({ id: message.id, author: message.sender ? nameOf(message.sender) : "", text: previewOf(message) });

/** A picture over initials, which CSS draws so that they are neither read aloud nor copied. @param {string} name @param {string | null} [url] */
export function avatar(name, url) {
  const initials = name.split(/\s+/).flatMap((word) => word.match(/^[\p{L}\p{N}]/u) ?? []).slice(0, 2).join("");
  const element = make("span", { className: "avatar", ariaHidden: "true" });
  element.dataset.initials = initials.toUpperCase() || "?";
  element.dataset.tone = String([...name].reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0) % TONES);
  if (!url) return element;
  const picture = make("img", { alt: "", loading: "lazy", referrerPolicy: "no-referrer", src: url, onerror: () => picture.remove() });
  element.append(picture);
  return element;
}
