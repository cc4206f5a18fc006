/** What a message of `<belfry-chat>` says: its quote, text or card, files and buttons. */

/** @import { Scene } from "./chat-element.js" */
/** @import { Letter } from "./chat/outbox.js" */
/** @import { Parts } from "./elements/parts.js" */
/** @import { Attachment, Message } from "./stores/shapes.js" */
import { reasonOf } from "./chat-element.words.js";
import { highlightMentions } from "./chat/mentions.js";
import { nameOf } from "./chat/names.js";
import { isStranded } from "./chat/outbox.js";
import { tryAgain } from "./chat/pictures.js";
import { growTo } from "./chat/streams.js";
import { arrange, fill, make } from "./elements/dom.js";

/** @param {Scene} scene @param {Parts} parts The row's own. @param {Message} message */
export function bubbleOf(scene, parts, message) {
  const { store, words, attempt } = scene;
  const { deleted, reply_to, attachments, actions, action_taken, stream, edited_at, data } = message;
  const className = message.sender?.id === store.client?.userId ? "bubble own" : "bubble";
  const bubble = parts.get("bubble", className, () => make("div", { className }));
  const note = (/** @type {string} */ text, /** @type {"i" | "small"} */ tag) => parts.get(text, null, () => make(tag, {}, text));
  if (deleted) {
    arrange(bubble, [note(words.deleted, "i")]);
    return bubble;
  }
  const cardShows = [data, action_taken, stream, stream !== "open" && message.content];
  const card = data && parts.get("card", cardShows, () => scene.cards.slotFor(message));
  const hasCard = Boolean(card && !card.hidden);
  const stop = () => make("button", { className: "action stop", onclick: () => attempt(() => store.stop(message)) }, words.stop);
  const children = [
    reply_to && parts.get("quote", reply_to, () => quote(scene, reply_to)),
    (stream || !hasCard) && textOf(scene, parts, message),
    card,
    data && !hasCard && !stream && !message.html && !actions.length && !attachments.length && note(words.noCard, "i"),
    ...attachments.map((attachment) => parts.get(attachment.id, null, () => file(scene, attachment))),
    actions.length > 0 && parts.get("actions", [actions, action_taken], () => buttons(scene, message)),
    stream === "open" && parts.get("stop", null, stop),
    stream === "stopped" && note(words.stopped, "small"),
    stream === "failed" && note(words.brokenOff, "small"),
    edited_at && note(words.edited, "small"),
  ];
  arrange(bubble, children.flatMap((child) => child || []));
  return bubble;
}

/** @param {Scene} scene @param {Parts} parts @param {Message} message */
function textOf({ usernames, ownUsername }, parts, { stream, html }) {
  if (stream === "open") {
    const text = parts.get("stream", null, () => make("div", { className: "text streaming", dir: "auto" }));
    growTo(text, html);
    return text;
  }
  if (!html) return null;
  // The server has cleaned `html`. Nothing else is ever taken as markup.
  const text = parts.get("text", html, () => make("div", { className: "text", dir: "auto", innerHTML: html }));
  highlightMentions(text, usernames, ownUsername);
  return text;
}

/** @param {Scene} scene @param {NonNullable<Message["reply_to"]>} quoted */
function quote({ words, showMessage }, { id, sender, content, deleted, blocked }) {
  const text = deleted ? words.deleted : blocked ? words.folded : content || words.attachment;
  const author = make("b", {}, sender ? nameOf(sender) : words.someone);
  return make("button", { className: "quote", dir: "auto", onclick: () => showMessage(id) }, author, " ", text);
}

/** Links expire, so each click and each try asks for a new one. @param {Scene} scene @param {Attachment} attachment */
function file({ store, attempt, showPicture }, attachment) {
  if (!attachment.is_image) {
    const download = async () => make("a", { href: await store.linkTo(attachment), rel: "noreferrer" }).click();
    return make("button", { className: "file", onclick: () => attempt(download) }, attachment.name);
  }
  const failed = () => void (store.client && tryAgain(store.client, image, load));
  const load = () => void store.linkTo(attachment, { thumbnail: true }).then((link) => (image.src = link), failed);
  const image = make("img", { className: "image", alt: attachment.name, onerror: failed });
  load();
  return make("button", { className: "file", onclick: () => showPicture(attachment.id) }, image);
}

/** A member chooses once. The choice then stays in place of the buttons. @param {Scene} scene @param {Message} message */
function buttons({ words, takeAction }, message) {
  const chosen = message.actions.find(({ id }) => id === message.action_taken?.id);
  if (chosen) {
    const text = fill(words.chosen, chosen.label);
    return make("p", { className: "chosen", dir: "auto" }, chosen.url ? make("a", { href: chosen.url }, text) : text);
  }
  const button = (/** @type {Message["actions"][number]} */ action) =>
    make("button", { className: "action", dir: "auto", onclick: () => takeAction(message, action) }, action.label);
  return make("div", { className: "actions" }, ...message.actions.map(button));
}

/** The row of a message that the server does not have yet. @param {Scene} scene @param {Letter} letter */
export function letterRow({ store, words }, letter) {
  const { state, refusal, content, files, quote: quoted } = letter;
  const names = files.map(({ name }) => make("span", { className: "file" }, name));
  const bubble = make("div", { className: "bubble own" }, make("div", { className: "plain", dir: "auto" }, content), ...names);
  if (quoted) bubble.prepend(make("p", { className: "quote", dir: "auto" }, make("b", {}, quoted.author), " ", quoted.text || "…"));
  const row = make("li", { className: `message mine ${state}` }, make("div", { className: "line" }, bubble));
  const button = (/** @type {"retry" | "discard"} */ name, label = words[name]) =>
    make("button", { className: "link", onclick: () => store[name](letter) }, label);
  if (state === "failed") {
    row.append(make("p", { className: "problem", role: "alert" }, `${words.notSent} ${reasonOf(refusal, words)}`));
    row.append(make("p", {}, isStranded(letter) && !store.state.chat ? "" : button("retry"), button("discard")));
  } else if (state === "sending" && files.some(({ id }) => !id)) {
    row.append(make("p", { className: "upload" }, make("progress", { max: 100, ariaLabel: words.uploading }), button("discard", words.cancel)));
  } else row.append(make("p", { className: "receipt" }, words[state], state === "waiting" ? button("discard") : ""));
  return row;
}
