/** What stands above the messages of `<belfry-chat>`, and what stands below a stranger's request. */

/** @import { Scene } from "./chat-element.js" */
/** @import { Chat } from "./stores/shapes.js" */
import { avatar, chatName, nameOf } from "./chat/names.js";
import { arrange, fill, make, say } from "./elements/dom.js";
import { Parts } from "./elements/parts.js";

export class Header {
  #parts = new Parts();
  #start = make("slot", { name: "header-start" });
  #title = make("p", { className: "title", dir: "auto" });
  #presence = make("p", { className: "presence" });
  #heading = make("div", { className: "heading" }, this.#title, this.#presence);
  #button = make("button", { className: "round" }, "⋯");
  element = make("div", { className: "header" });

  /** @param {Scene} scene */
  draw({ store, words, language, menu }) {
    const { chat, members } = store.state;
    this.element.hidden = !chat;
    if (!chat) return this.element.replaceChildren();
    const name = chatName(chat, words);
    const peer = members.find(({ id }) => id === chat.peer?.id);
    const face = this.#parts.get("face", [name, chat.peer?.avatar_url], () => avatar(name, chat.peer?.avatar_url));
    face.toggleAttribute("data-online", Boolean(peer?.online));

    let presence = "";
    if (chat.kind === "group" && chat.member_count > 1) presence = fill(words.members, chat.member_count.toLocaleString(language));
    else if (peer?.online) presence = words.online;
    else if (peer?.last_seen) presence = fill(words.lastSeen, new Date(peer.last_seen).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }));
    say(this.#title, name);
    say(this.#presence, presence);
    Object.assign(this.#button, { ariaLabel: words.chatActions, onclick: () => menu.openForChat(this.#button) });
    arrange(this.element, [this.#start, face, this.#heading, this.#button]);
  }
}

/** @param {Scene} scene @param {Chat} chat */
export function requestAnswers({ store, words, menu, attempt }, chat) {
  const asker = store.state.members.find(({ id, blocked }) => id === chat.asked_by && !blocked);
  const block = make("button", { className: "action", hidden: !asker, onclick: () => asker && menu.askToBlock(block, asker) });
  block.textContent = asker ? fill(words.block, nameOf(asker)) : "";
  const answer = (/** @type {"accept" | "decline"} */ name) => make("button", { className: "action", onclick: () => attempt(store[name]) }, words[name]);
  return make("div", { className: "request" }, make("p", {}, words.request), make("div", { className: "answers" }, answer("accept"), answer("decline"), block));
}
