/** The message box of `<belfry-chat>`: writing, answering and editing. */

/** @import { Scene } from "./chat-element.js" */
/** @import { Draft } from "./chat/drafts.js" */
/** @import { Message } from "./stores/shapes.js" */
import { onFiles } from "./chat/choosing.js";
import { insertInto } from "./chat/emoji-picker.js";
import { quoteOf } from "./chat/names.js";
import { sharedBy } from "./chat/shared.js";
import { contentOf, isComposing, isSendKey } from "./chat/typing.js";
import { arrange, fill, make, say } from "./elements/dom.js";

export class Composer {
  #scene;
  #onSend;
  /** @type {Message | null} The draft is put aside while this is edited. */
  #editing = null;
  /** The chat whose draft the field holds. */
  #chatId = "";
  /** @type {WeakMap<File, HTMLElement>} */
  #fileChips = new WeakMap();

  #problem = make("p", { className: "problem", role: "alert" });
  #quoted = make("p", { className: "quoted", id: "quoted", dir: "auto" });
  #cancel = make("button", { type: "button", className: "round", onclick: () => this.#dropSubject() }, "×");
  #subject = make("div", { className: "subject" }, this.#quoted, this.#cancel);
  #chips = make("div", { className: "chips" });
  #picker = make("input", { type: "file", multiple: true, hidden: true });
  #attach = make("button", { type: "button", className: "round attach", onclick: () => this.#picker.click() }, "+");
  #emoji = make("button", { type: "button", className: "round emoji" }, "☺\ufe0e");
  #field = make("textarea", { className: "input", rows: 1, dir: "auto" });
  #button = make("button", { className: "send" });
  element = make("form", { className: "composer" });

  /** @param {() => Scene} scene @param {HTMLElement} area Where files may be dropped. @param {() => void} onSend */
  constructor(scene, area, onSend) {
    this.#scene = scene;
    this.#onSend = onSend;
    this.element.append(this.#problem, this.#subject, this.#chips, this.#picker, this.#attach, this.#emoji, this.#field, this.#button);
    this.#field.setAttribute("aria-describedby", "quoted");
    this.#field.oninput = () => this.#typed();
    this.#field.onkeydown = (event) => {
      if (isSendKey(event)) this.#submit(event);
      else if (event.key === "Escape" && !isComposing(event) && !this.#subject.hidden) this.#dropSubject(event);
    };
    this.element.onsubmit = (event) => this.#submit(event);
    this.#button.onmousedown = (event) => event.preventDefault(); // keeps a phone's keyboard open
    this.#emoji.onclick = () => scene().pickEmoji(this.#emoji, (emoji) => insertInto(this.#field, emoji));
    onFiles({ input: this.#picker, field: this.#field, area }, (files) => this.#add(files));
  }

  /** For another chat or another user. The draft stays with its own. */
  reset() {
    this.#editing = null;
    this.#chatId = this.#field.value = "";
    say(this.#problem, "");
  }

  draw() {
    const { store, words, mayWrite } = this.#scene();
    const { chat, messages } = store.state;
    this.element.hidden = !mayWrite;
    if (chat && chat.id !== this.#chatId) this.#open(chat.id);
    if (this.#editing && !messages.some(({ id, deleted }) => id === this.#editing?.id && !deleted)) this.#endEdit();
    const { quote, files } = this.#draft;
    this.#subject.hidden = !this.#editing && !quote;
    say(this.#quoted, this.#editing ? words.editing : quote ? [fill(words.replying, quote.author), quote.text].filter(Boolean).join(": ") : "");
    arrange(this.#chips, this.#editing ? [] : files.map((file) => this.#chip(file)));
    Object.assign(this.#field, { placeholder: words.write, ariaLabel: words.write });
    Object.assign(this.#attach, { title: words.attach, ariaLabel: words.attach, hidden: Boolean(this.#editing) });
    Object.assign(this.#emoji, { title: words.addEmoji, ariaLabel: words.addEmoji });
    this.#cancel.ariaLabel = words.cancel;
    say(this.#button, this.#editing ? words.save : words.send);
  }

  /** @param {Message} message */
  reply(message) {
    this.#endEdit();
    this.#keep({ quote: quoteOf(message) });
  }

  /** @param {Message} message */
  edit(message) {
    this.#editing = message;
    this.#field.value = message.content;
    this.#keep({});
  }

  get #drafts() {
    const { client } = this.#scene().store;
    return client && this.#chatId ? sharedBy(client).drafts : null;
  }

  /** @returns {Draft} */
  get #draft() {
    return this.#drafts?.of(this.#chatId) ?? { text: "", quote: null, files: [] };
  }

  /** @param {string} chatId */
  async #open(chatId) {
    this.#chatId = chatId;
    const [drafts, { text, quote }] = [this.#drafts, this.#draft];
    this.#field.value = text;
    if (!quote || quote.author) return;
    const message = await this.#scene().store.client?.api("GET", `/messages/${quote.id}`).catch(() => null);
    if (drafts?.of(chatId).quote?.id === quote.id) drafts.keep(chatId, { quote: message && !message.deleted ? quoteOf(message) : null });
    this.draw();
  }

  /** @param {Partial<Draft>} changes */
  #keep(changes, problem = "") {
    this.#drafts?.keep(this.#chatId, changes);
    say(this.#problem, problem);
    this.draw();
    this.#field.focus();
  }

  #endEdit() {
    if (this.#editing) this.#field.value = this.#draft.text;
    this.#editing = null;
  }

  /** @param {Event} [event] An Escape that does this must not also close the host's dialog. */
  #dropSubject(event) {
    event?.preventDefault();
    const changes = this.#editing ? {} : { quote: null };
    this.#endEdit();
    this.#keep(changes);
  }

  #typed() {
    if (this.#editing) return;
    this.#drafts?.keep(this.#chatId, { text: this.#field.value });
    this.#scene().store.setTyping(this.#field.value !== "");
  }

  /** @param {File[]} chosen */
  #add(chosen) {
    const { store, words } = this.#scene();
    const [files, most] = [[...this.#draft.files, ...chosen], store.state.limits?.files ?? 0];
    this.#keep({ files: files.slice(0, most) }, files.length > most ? fill(words.tooMany, String(most)) : "");
  }

  /** @param {File} file */
  #chip(file) {
    const onclick = () => this.#keep({ files: this.#draft.files.filter((other) => other !== file) });
    const chip = this.#fileChips.get(file) ?? make("button", { type: "button", className: "chip", onclick }, file.name);
    this.#fileChips.set(file, chip);
    return Object.assign(chip, { ariaLabel: fill(this.#scene().words.remove, file.name) });
  }

  /** @param {Event} event */
  #submit(event) {
    event.preventDefault();
    const { store, words, language, attempt } = this.#scene();
    const [content, edited, { files, quote }] = [contentOf(this.#field), this.#editing, this.#draft];
    const longest = store.state.limits?.length ?? Infinity;
    if ([...content].length > longest) return say(this.#problem, fill(words.tooLong, longest.toLocaleString(language)));
    if (edited) return void attempt(() => store.edit(edited, content).then(() => edited === this.#editing && this.#dropSubject()));
    if (!content && !files.length) return;
    store.send(content, { files, replyTo: quote });
    this.#field.value = "";
    this.#keep({ text: "", quote: null, files: [] });
    this.#onSend();
  }
}
