/** The messages of `<belfry-chat>`. A part of a row is made again only when what it shows has changed. */

/** @import { Scene } from "./chat-element.js" */
/** @import { Message } from "./stores/shapes.js" */
import { bubbleOf, letterRow } from "./chat-element.bubble.js";
import { avatar, nameOf } from "./chat/names.js";
import { arrange, fill, make, say } from "./elements/dom.js";
import { Parts } from "./elements/parts.js";

const ONE_RUN = 5 * 60_000;

/** @typedef {{element: HTMLElement, parts: Parts, message: Message | null, line: HTMLElement[]}} Row */

export class Rows {
  element = make("ol", {});

  /** @type {Map<string, Row>} */
  #rows = new Map();
  #letters = new Parts();
  #divider = make("p", { className: "divider" });
  #receipt = make("p", { className: "receipt" });
  #usernames = "";

  /** @param {{id: string} | undefined} message */
  rowOf(message) {
    return this.#rows.get(message?.id ?? "")?.element;
  }

  /** @param {Scene} scene @param {string | undefined} firstUnread The id of the message that the divider stands above. */
  draw(scene, firstUnread) {
    const { messages, pending } = scene.store.state;
    const last = messages.findLast(({ sender, deleted }) => sender?.id === scene.store.client?.userId && !deleted);
    const hasNewNames = this.#usernames !== (this.#usernames = scene.usernames.join());
    const earlierRows = this.#rows;
    this.#rows = new Map();
    const rows = messages.map((message, index) => {
      const row = earlierRows.get(message.id) ?? { element: make("li", {}), parts: new Parts(), message: null, line: [] };
      this.#rows.set(message.id, row);
      if (row.message !== message || hasNewNames) this.#fill(scene, row, message);
      const [day, ...rest] = row.line;
      arrange(row.element, [day, ...(message.id === firstUnread ? [this.#divider] : []), ...rest, ...(message === last ? [this.#receipt] : [])]);
      const earlier = messages[index - 1];
      const [at, before] = [new Date(message.created_at), new Date(earlier?.created_at)];
      const startsDay = at.toDateString() !== before.toDateString();
      row.element.classList.toggle("starts-day", startsDay);
      row.element.classList.toggle("starts-run", startsDay || earlier.sender?.id !== message.sender?.id || +at - +before > ONE_RUN);
      return row.element;
    });
    const letters = pending.map(({ progress = 0, ...letter }) => {
      const row = this.#letters.get(letter.id, [letter.state, letter.quote, letter.files.every(({ id }) => id)], () => letterRow(scene, letter));
      row.querySelector("progress")?.setAttribute("value", String(progress));
      return row;
    });
    this.#letters.sweep();
    arrange(this.element, [...rows, ...letters]);
    say(this.#divider, scene.words.unread);
    if (last) say(this.#receipt, receiptOf(scene, last));
  }

  /** @param {Scene} scene @param {Row} row @param {Message} message */
  #fill(scene, row, message) {
    const { element, parts } = row;
    const { notice, sender, created_at } = message;
    const at = new Date(created_at);
    if (!row.message) element.part.value = element.className = sender?.id === scene.store.client?.userId ? "message mine" : "message";
    row.message = message;
    const day = parts.get("day", null, () => make("p", { className: "day" }, at.toLocaleDateString(scene.language, { dateStyle: "full" })));
    if (notice) {
      const text = noticeText(scene, notice) ?? message.content;
      row.line = [day, parts.get("notice", text, () => make("p", { className: "notice", dir: "auto" }, text))];
    } else row.line = [day, parts.get("author", sender, () => author(scene, message)), this.#line(scene, row, message), reactions(scene, parts, message)];
    parts.sweep();
  }

  /** @param {Scene} scene @param {Row} row @param {Message} message */
  #line(scene, row, message) {
    const { parts } = row;
    const { words, menu } = scene;
    const body = message.blocked && !message.deleted ? this.#folded(scene, row, message) : bubbleOf(scene, parts, message);
    const button = parts.get("menu", null, () => make("button", { className: "round", ariaLabel: words.messageActions }, "⋯"));
    button.onclick = () => menu.openFor(button, message);
    const line = parts.get("line", null, () => make("div", { className: "line" }));
    arrange(line, [body, button]);
    return line;
  }

  /**
   * Until the user unfolds it, the browser's search finds none of it, and the host is not asked for its card.
   * @param {Scene} scene @param {Row} row @param {Message} message
   */
  #folded(scene, row, message) {
    const folded = row.parts.get("folded", null, () => make("details", { className: "folded" }));
    const summary = row.parts.get("summary", null, () => make("summary", {}, scene.words.folded));
    folded.ontoggle = () => this.#fill(scene, row, row.message ?? message);
    arrange(folded, folded.hasAttribute("open") ? [summary, bubbleOf(scene, row.parts, message)] : [summary]);
    return folded;
  }
}

/** @param {Scene} scene @param {Message} message */
function author({ words, language }, { sender, created_at }) {
  const name = sender ? nameOf(sender) : words.someone;
  const time = make("time", { dateTime: created_at }, new Date(created_at).toLocaleTimeString(language, { timeStyle: "short" }));
  return make("p", { className: "author" }, avatar(name, sender?.avatar_url), make("bdi", {}, name), time);
}

/** @param {Scene} scene @param {Parts} parts @param {Message} message */
function reactions({ store, attempt }, parts, message) {
  const buttons = message.reactions.map(({ emoji, user_ids }) => {
    const given = user_ids.includes(store.client?.userId ?? "");
    const button = parts.get(emoji, null, () => make("button", { className: "reaction" }));
    const onclick = () => attempt(() => store.react(message, emoji, !given));
    return Object.assign(button, { textContent: `${emoji} ${user_ids.length}`, ariaPressed: String(given), onclick });
  });
  const line = parts.get("reactions", null, () => make("p", { className: "reactions" }));
  arrange(line, buttons);
  return line;
}

/** @param {Scene} scene @param {Message} message */
function receiptOf({ store, words }, { seq }) {
  const others = store.state.members.filter(({ id }) => id !== store.client?.userId);
  const all = (/** @type {"read_seq" | "delivered_seq"} */ name) => others.length && others.every((member) => member[name] >= seq);
  return words[all("read_seq") ? "read" : all("delivered_seq") ? "delivered" : "sent"];
}

/** Nothing for a backend's own notice, which is shown as written. @param {Scene} scene @param {NonNullable<Message["notice"]>} notice */
function noticeText({ words }, { kind, actor, users, count, title }) {
  if (kind === "renamed") return title ? fill(words.renamed, title) : words.retitled;
  if (!["created", "added", "removed", "left", "owner", "demoted"].includes(kind)) return undefined;
  const names = (users.length ? users : [actor]).map((person) => (person ? nameOf(person) : words.someone));
  return fill(words[kind], names.join(", ") + (count > names.length ? ` +${count - names.length}` : ""));
}
