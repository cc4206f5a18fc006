/** The menu of a message, or of the chat, in `<belfry-chat>`. */

/** @import { Scene } from "./chat-element.js" */
/** @import { Message, Person } from "./stores/shapes.js" */
import { nameOf } from "./chat/names.js";
import { placeBy } from "./chat/popovers.js";
import { fill, make } from "./elements/dom.js";

const QUICK_REACTIONS = ["👍", "❤️", "😂", "😮", "😢", "🙏"];

/** @typedef {{label: string, run: () => unknown, question?: string}} Item With a question, it asks first. */

export class Menu {
  element = make("div", { className: "menu", popover: "auto", role: "group", onkeydown: (event) => this.#pressed(event) });
  #scene;
  /** @type {HTMLElement} */
  #opener = this.element;

  /** @param {() => Scene} scene */
  constructor(scene) {
    this.#scene = scene;
  }

  /** @param {HTMLElement} button @param {Message} message */
  openFor(button, message) {
    const { store, words, mayWrite, composer } = this.#scene();
    const mine = message.sender?.id === store.client?.userId;
    const live = mayWrite && !message.deleted;
    this.#open(button, [
      live && this.#reactions(message),
      live && this.#button({ label: words.reply, run: () => composer.reply(message) }),
      live && store.mayEdit(message) && this.#button({ label: words.edit, run: () => composer.edit(message) }),
      this.#button({ label: words.hide, question: words.askHide, run: () => store.hide(message) }),
      store.mayRemove(message) && this.#button({ label: words.delete, question: words.askDelete, run: () => store.remove(message) }),
      !mine && message.sender && this.#button(this.#blocking(message.sender)),
    ]);
  }

  /** @param {HTMLElement} button */
  openForChat(button) {
    const { store, words } = this.#scene();
    if (!store.state.chat) return;
    const { muted, archived, peer, is_request } = store.state.chat;
    this.#open(button, [
      this.#button({ label: muted ? words.unmute : words.mute, run: () => store.update({ muted: !muted }) }),
      !is_request && this.#button({ label: archived ? words.unarchive : words.archive, run: () => store.update({ archived: !archived }) }),
      peer && this.#button(this.#blocking(peer)),
    ]);
  }

  /** @param {HTMLElement} button @param {Person} person Whoever made the request. */
  askToBlock(button, person) {
    const { store } = this.#scene();
    this.#opener = button;
    this.#ask({ ...this.#blocking(person), run: () => store.block(person).then(store.decline) });
  }

  /** @param {Person} person @returns {Item} */
  #blocking(person) {
    const { store, words } = this.#scene();
    if (person.blocked) return { label: fill(words.unblock, nameOf(person)), run: () => store.block(person, false) };
    return { label: fill(words.block, nameOf(person)), question: fill(words.askBlock, nameOf(person)), run: () => store.block(person) };
  }

  /** @param {Message} message */
  #reactions(message) {
    const { store, words, attempt, pickEmoji } = this.#scene();
    const given = message.reactions.flatMap(({ emoji, user_ids }) => (user_ids.includes(store.client?.userId ?? "") ? emoji : []));
    const buttons = QUICK_REACTIONS.map((emoji) => {
      const button = this.#button({ label: emoji, run: () => store.react(message, emoji, !given.includes(emoji)) });
      return Object.assign(button, { ariaPressed: String(given.includes(emoji)) });
    });
    const more = this.#button({ label: "+", run: () => pickEmoji(this.#opener, (emoji) => attempt(() => store.react(message, emoji))) });
    return make("div", { className: "quick" }, ...buttons, Object.assign(more, { ariaLabel: words.moreEmoji }));
  }

  /** @param {Item} item */
  #button(item) {
    const onclick = () => (item.question ? this.#ask(item) : this.#run(item));
    return make("button", { className: item.question ? "danger" : "", onclick }, item.label);
  }

  /** @param {Item} item */
  #run({ run }) {
    this.element.hidePopover();
    this.#opener.focus({ preventScroll: true });
    this.#scene().attempt(run);
  }

  /** @param {Item} item */
  #ask(item) {
    const cancel = this.#button({ label: this.#scene().words.cancel, run: () => {} });
    const confirm = make("button", { className: "danger", onclick: () => this.#run(item) }, item.label);
    this.#open(this.#opener, [make("p", {}, item.question ?? ""), cancel, confirm], item.question);
  }

  /** @param {HTMLElement} button @param {(HTMLElement | false | null)[]} children @param {string | null} label */
  #open(button, children, label = button.ariaLabel) {
    this.#opener = button;
    this.element.ariaLabel = label;
    this.element.replaceChildren(...children.flatMap((child) => child || []));
    this.element.togglePopover(true);
    placeBy(this.element, button);
    this.element.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const buttons = [...this.element.querySelectorAll("button")];
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    buttons[buttons.findIndex((button) => button === event.target) + step]?.focus();
  }
}
