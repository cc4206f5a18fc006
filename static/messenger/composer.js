/** Writing, answering and editing. */

/** @import { Quote } from "../belfry/chat/drafts.js" */
/** @import { Chat } from "./chat.js" */
/** @import { Thread } from "./thread.js" */
import { Drafts } from "../belfry/chat/drafts.js";
import { insertInto } from "../belfry/chat/emoji-picker.js";
import { contentOf, isComposing, isSendKey, typingTeller } from "../belfry/chat/typing.js";
import { belfry, fetchHtml, userId } from "../site/page.js";
import { serverTime, summaryOf } from "./chat.js";
import { all, isTouch, one } from "./dom.js";
import { ChosenFiles } from "./files.js";
import { post } from "./outbox.js";
import { pickEmoji } from "./overlays.js";
import { reasonOf } from "./words.js";

const drafts = new Drafts(belfry, userId);

export class Composer {
  #form;
  #chat;
  #thread;
  #onSend;
  #field;
  #files;
  #tellTyping;
  /** @type {Quote | null} What is being answered or edited. */
  #subject = null;

  /** @param {HTMLElement} form @param {Chat} chat @param {Thread} thread @param {() => void} onSend */
  constructor(form, chat, thread, onSend) {
    this.#form = form;
    this.#chat = chat;
    this.#thread = thread;
    this.#onSend = onSend;
    this.#tellTyping = typingTeller(belfry, chat.id);
    this.#field = /** @type {HTMLTextAreaElement} */ (one("textarea", form));
    this.#files = new ChosenFiles(form, chat, drafts, (problem) => this.#complain(problem));
    this.#open();
    if (!isTouch()) this.#field.focus();

    this.#field.addEventListener("input", () => this.#typed());
    this.#field.addEventListener("keydown", (event) => this.#pressed(event));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    // Keeps a phone's keyboard open.
    one(".primary", form).addEventListener("mousedown", (event) => event.preventDefault());
    one(".subject a", form).addEventListener("click", (event) => {
      event.preventDefault();
      this.#cancel();
    });
    const emoji = one(".add-emoji", form);
    emoji.addEventListener("click", () => pickEmoji(emoji, (chosen) => insertInto(this.#field, chosen)));
    chat.pane.on("message:deleted", ({ id }) => this.#forget(id));
    chat.pane.on("message:hidden", (data) => this.#forget(data.message_id));
  }

  /** @param {HTMLElement} message */
  reply(message) {
    drafts.keep(this.#chat.id, { quote: summaryOf(message) });
    this.#resume();
  }

  /** The draft is put aside during an edit, and comes back after it. @param {HTMLElement} message */
  edit(message) {
    const link = /** @type {HTMLElement | null} */ (message.querySelector("[data-action=edit]"));
    if (!link || Number(link.dataset.until) * 1000 < serverTime()) return;
    this.#show("edit", summaryOf(message));
    this.#write(link.dataset.content ?? "");
    this.#complain("");
    this.#field.focus();
  }

  get #editing() {
    return this.#form.dataset.mode === "edit";
  }

  /** The server has filled the form in if the address names a message, or if it refused what was posted. */
  #open() {
    const form = this.#form;
    const id = one("[name=reply_to]", form).getAttribute("value");
    const subject = id ? { id, author: one(".if-reply bdi", form).textContent ?? "", text: one(".quoted", form).textContent ?? "" } : null;
    const text = this.#field.defaultValue;
    one("[name=reply_to]", form).removeAttribute("value");
    if (subject && this.#editing) return this.#show("edit", subject);
    this.#field.defaultValue = "";
    drafts.keep(this.#chat.id, { ...(subject && { quote: subject }), ...(text && { text }) });
    this.#showDraft();
    const { quote } = drafts.of(this.#chat.id);
    if (quote && !quote.author) this.#chat.pane.jobs().add(() => this.#fetchQuote(quote.id));
  }

  /** @param {string} id */
  async #fetchQuote(id) {
    const [message] = all(".message:not(.deleted)", await fetchHtml(`${this.#chat.url}messages/?id=${id}`));
    if (drafts.of(this.#chat.id).quote?.id !== id) return;
    drafts.keep(this.#chat.id, { quote: message ? summaryOf(message) : null });
    if (!this.#editing) this.#showDraft();
  }

  /** What was written in answer to a message that is gone stays. An edit of it ends. @param {string} id */
  #forget(id) {
    if (id === this.#subject?.id) this.#showDraft();
  }

  #cancel() {
    if (!this.#editing) drafts.keep(this.#chat.id, { quote: null });
    this.#resume();
  }

  #resume() {
    this.#showDraft();
    this.#complain("");
    this.#field.focus();
  }

  #showDraft() {
    const { text, quote } = drafts.of(this.#chat.id);
    this.#show(quote ? "reply" : "", quote);
    if (text !== this.#field.value) this.#write(text);
  }

  /** @param {string} mode @param {Quote | null} subject */
  #show(mode, subject) {
    this.#form.dataset.mode = mode;
    this.#subject = subject;
    one(".if-reply bdi", this.#form).textContent = subject?.author ?? "";
    one(".quoted", this.#form).textContent = subject?.text ?? "";
  }

  /** @param {string} text */
  #write(text) {
    this.#field.value = text;
    this.#fit();
  }

  #fit() {
    if (CSS.supports("field-sizing", "content")) return;
    this.#field.style.height = "auto";
    this.#field.style.height = `${this.#field.scrollHeight + 2}px`;
  }

  /** @param {string} problem */
  #complain(problem) {
    Object.assign(one("#composer-error", this.#form), { textContent: problem, hidden: !problem });
  }

  #typed() {
    this.#fit();
    if (this.#editing) return;
    drafts.keep(this.#chat.id, { text: this.#field.value });
    this.#tellTyping(this.#field.value !== "");
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    if (isComposing(event)) return;
    const last = event.key === "ArrowUp" && !this.#field.value && this.#thread.messages().findLast((message) => message.matches(".mine"));
    if (isSendKey(event)) this.#submit();
    else if (event.key === "Escape" && this.#subject) this.#cancel();
    else if (last) this.edit(last);
    else return;
    event.preventDefault();
  }

  #submit() {
    const content = contentOf(this.#field);
    const { maxLength, tooLong } = this.#form.dataset;
    if ([...content].length > Number(maxLength)) return this.#complain(tooLong ?? "");
    if (this.#editing) return this.#save(content);
    const { files } = drafts.of(this.#chat.id);
    if (!content && !files.length) return;
    post({ chat: this.#chat.id, content, quote: this.#subject, files });
    this.#onSend();
    drafts.keep(this.#chat.id, { text: "", quote: null, files: [] });
    this.#tellTyping(false);
    this.#files.draw();
    this.#resume();
    this.#thread.showEnd();
  }

  /** @param {string} content */
  async #save(content) {
    const subject = this.#subject;
    try {
      await belfry.api("PATCH", `/messages/${subject?.id}`, { content });
    } catch (/** @type {any} */ error) {
      return this.#complain(error.status ? reasonOf(error) : (document.body.dataset.failed ?? ""));
    }
    this.#thread.refresh(subject?.id ?? "");
    if (this.#subject === subject) this.#resume();
  }
}
