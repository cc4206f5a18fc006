/** `<belfry-chat>`: one chat, with its header, history and message box. */

/** @import { CardRenderer } from "./chat-element.cards.js" */
/** @import { Words } from "./chat-element.words.js" */
/** @import { Belfry } from "./client.js" */
/** @import { Message } from "./stores/shapes.js" */
import { Cards } from "./chat-element.cards.js";
import { Composer } from "./chat-element.composer.js";
import { Header, requestAnswers } from "./chat-element.header.js";
import { Menu } from "./chat-element.menu.js";
import { isInSight } from "./chat-element.reading.js";
import { Rows } from "./chat-element.rows.js";
import { LANGUAGES, reasonOf } from "./chat-element.words.js";
import { EmojiPicker } from "./chat/emoji-picker.js";
import { chatName, nameOf, quoteOf } from "./chat/names.js";
import { Viewer } from "./chat/pictures.js";
import { bringTo, isNearBottom, keepingPlace } from "./chat/scrolling.js";
import { BelfryElement, define } from "./elements/base.js";
import { Choices } from "./elements/choices.js";
import { arrange, fill, make, say } from "./elements/dom.js";
import { Parts } from "./elements/parts.js";
import { addStyles } from "./home.js";
import { isLive } from "./jobs.js";
import { ChatStore } from "./stores/chat.js";

const LOOK_EVERY = 500;
const HIGHLIGHT_FOR = 2500;

/** In a chat of two, with or without a title, a block stops the writing. @param {ChatStore["state"]} state */
const isBlocking = ({ chat, members }) => chat?.member_count === 2 && members.some(({ blocked }) => blocked);

/**
 * What the element's parts draw from, and may ask of it.
 * @typedef {object} Scene
 * @property {ChatStore} store
 * @property {Words} words
 * @property {string | undefined} language
 * @property {boolean} mayWrite
 * @property {string[]} usernames
 * @property {string | undefined} ownUsername
 * @property {Cards} cards
 * @property {Composer} composer
 * @property {Menu} menu
 * @property {(task: () => unknown) => Promise<void>} attempt Shows why, if the task fails.
 * @property {(button: Element, onPick: (emoji: string) => void) => void} pickEmoji
 * @property {(id: string) => void} showMessage
 * @property {(id: string) => void} showPicture
 * @property {(message: Message, action: Message["actions"][number]) => void} takeAction
 */

/** @extends {BelfryElement<Words>} */
export class BelfryChat extends BelfryElement {
  static observedAttributes = [...BelfryElement.observedAttributes, "chat-id"];

  #store = new ChatStore(null, "");
  #choices = new Choices();
  /** @type {Rows | null} */
  #rows = null;
  /** The words that the rows were made with. */
  #wording = "";
  /** @type {string | undefined} The id of the message that the divider stands above. */
  #firstUnread;
  /** @type {string | undefined} The id of a quoted message that is being loaded. */
  #sought;
  /** The id of the message that a screen reader is told of. */
  #announced = "";
  #hasOpened = false;
  #wasAway = true;
  #hadNewer = false;
  /** @type {Message | undefined} The latest message in sight at the last look. */
  #glimpsed;

  #parts = new Parts();
  #cards = new Cards(this);
  #header = new Header();
  #menu = new Menu(() => this.#scene);
  #picker = new EmojiPicker();
  #viewer = new Viewer();
  #more = make("button", { className: "link more", onclick: () => this.#store.loadMore() });
  #newer = make("button", { className: "link newer", onclick: () => this.#store.loadNewer() });
  #history = make("div", { className: "history" });
  #scroller = make("div", { className: "thread", role: "region", tabIndex: 0, onscroll: () => this.#scrolled() }, this.#history);
  #jump = make("button", { className: "jump", hidden: true, onclick: () => this.#toEnd() });
  #status = make("p", { className: "status", role: "status" });
  #problem = make("p", { className: "problem", role: "alert" });
  #typing = make("p", { className: "typing" });
  #answers = make("div", {});
  #announcer = make("span", { className: "unseen", ariaLive: "polite" });
  #frame = make("div", { className: "frame", role: "group" });
  #composer = new Composer(
    () => this.#scene,
    this.#frame,
    () => {
      this.#read(this.#latestInSight());
      this.#hadNewer = false;
      this.#scroller.scrollTop = 0;
    },
  );

  constructor() {
    super(LANGUAGES);
    const below = make("div", { className: "below" }, this.#jump, this.#typing);
    this.#frame.append(this.#header.element, this.#scroller, below, this.#status, this.#problem, this.#answers, this.#composer.element);
    this.#frame.append(this.#announcer, this.#menu.element, this.#picker.element, this.#viewer.element);
    this.mount(this.#frame, "chat-element.css");
    for (const name of ["chat/avatar.css", "chat/shared.css"]) addStyles(/** @type {ShadowRoot} */ (this.shadowRoot), name);
  }

  /** Draws a message that has `data`, in place of its text. Return nothing to leave the message as it is. */
  get renderCard() {
    return this.#cards.render;
  }

  /** @param {CardRenderer | null} render */
  set renderCard(render) {
    this.#cards.render = render;
    this.#rows = null;
    if (this.isConnected) this.draw();
  }

  connectedCallback() {
    // A page may have set it before this module loaded, which hides the accessor.
    const { renderCard } = this;
    Reflect.deleteProperty(this, "renderCard");
    this.#cards.render = renderCard;
    super.connectedCallback();
  }

  /** @protected @param {Belfry | null} client @param {AbortSignal} signal */
  start(client, signal) {
    const id = this.getAttribute("chat-id");
    this.#store = new ChatStore(id ? client : null, id ?? "", { around: "unread" });
    this.#rows = null;
    this.#firstUnread = this.#sought = this.#glimpsed = undefined;
    this.#hasOpened = this.#hadNewer = false;
    this.#wasAway = true;
    this.#composer.reset();
    this.#scroller.scrollTop = 0;
    say(this.#problem, "");
    for (const { element } of [this.#menu, this.#picker]) if (element.matches(":popover-open")) element.hidePopover();
    const timer = setInterval(() => this.#look(), LOOK_EVERY);
    const stops = [this.#store.subscribe(() => this.draw()), client?.on("message", (message) => this.#heard(message)), () => clearInterval(timer)];
    signal.addEventListener("abort", () => stops.forEach((stop) => stop?.()));
  }

  /** @returns {Scene} */
  get #scene() {
    const { chat, members, messages } = this.#store.state;
    const { words, language } = this;
    const people = [...members, ...messages.flatMap(({ sender }) => sender ?? [])];
    return {
      store: this.#store,
      words,
      language,
      mayWrite: Boolean(chat && !chat.frozen && !chat.is_request && !isBlocking(this.#store.state)),
      usernames: [...new Set(people.map(({ username }) => username))],
      ownUsername: people.find(({ id }) => id === this.client?.userId)?.username,
      cards: this.#cards,
      composer: this.#composer,
      menu: this.#menu,
      attempt: (task) => this.#attempt(task),
      pickEmoji: (button, onPick) => this.#picker.open(button, onPick, words, language),
      showMessage: (id) => this.#showMessage(id),
      showPicture: (id) => this.#viewer.open(this.#pictures(), id, words),
      takeAction: (message, action) =>
        this.#attempt(() =>
          this.#choices.make(JSON.stringify([this.client?.userId, message.id, message.actions]), async () => {
            await this.#store.takeAction(message, action.id);
            if (this.tell("message-action", { message, action }, true) && action.url) location.assign(action.url);
          }),
        ),
    };
  }

  /** @protected */
  draw() {
    const scene = this.#scene;
    const { words } = scene;
    const { chat, members, typing, hasMore, hasNewer } = this.#store.state;
    const hadFocus = this.#frame.matches(":focus-within") && this.shadowRoot?.activeElement;
    const typist = members.find(({ id }) => id === typing[0]);

    const change = () => {
      this.#frame.ariaLabel = chat ? chatName(chat, words) : words.title;
      this.#scroller.ariaLabel = words.messages;
      this.#header.draw(scene);
      say(this.#status, words[this.#statusName] ?? "");
      say(this.#typing, typing.length > 1 ? words.severalTyping : typing.length ? fill(words.typing, typist ? nameOf(typist) : words.someone) : "");
      say(this.#jump, words.jump);
      say(this.#more, words.more);
      say(this.#newer, words.newer);
      this.#more.hidden = !hasMore;
      this.#newer.hidden = !hasNewer;
      arrange(this.#answers, chat?.is_request ? [this.#parts.get("answers", [chat.id, words], () => requestAnswers(scene, chat))] : []);
      this.#parts.sweep();
      this.#composer.draw();
      this.#rowsIn(words).draw(scene, this.#firstUnread);
      this.#cards.sweep();
    };
    keepingPlace(this.#scroller, change, !this.#hadNewer && isNearBottom(this.#scroller));
    this.#hadNewer = hasNewer;
    if (hadFocus && !this.shadowRoot?.activeElement?.checkVisibility()) this.#scroller.focus({ preventScroll: true });
    this.#viewer.update(() => this.#pictures());
    this.#announce();
    if (this.#sought && this.#rows?.rowOf({ id: this.#sought })) this.#showMessage(this.#sought);
    if (chat && !this.#hasOpened) this.#showFirstUnread();
    this.#jump.hidden = !hasNewer && isNearBottom(this.#scroller);
  }

  get #statusName() {
    const { chat, messages, pending, loading, error } = this.#store.state;
    if (this.trouble) return this.trouble;
    if (!this.getAttribute("chat-id")) return "noChat";
    if (!chat) return loading ? "loading" : error?.retryable ? "failed" : "gone";
    if (chat.frozen) return "frozen";
    if (isBlocking(this.#store.state)) return "blocking";
    if (error) return "failed";
    return messages.length || pending.length ? "" : "empty";
  }

  /** @param {Words} words */
  #rowsIn(words) {
    const wording = JSON.stringify([words, this.language]);
    if (this.#rows && wording === this.#wording) return this.#rows;
    this.#wording = wording;
    this.#rows = new Rows();
    this.#history.replaceChildren(this.#more, this.#rows.element, this.#newer);
    return this.#rows;
  }

  /** @param {() => unknown} task */
  async #attempt(task) {
    say(this.#problem, "");
    try {
      await task();
    } catch (error) {
      say(this.#problem, reasonOf(error, this.words));
      this.tell("error", error);
    }
  }

  #pictures() {
    const files = this.#store.state.messages.flatMap((message) => {
      const isFolded = this.#rows?.rowOf(message)?.querySelector("details:not([open])");
      return isFolded ? [] : message.attachments.filter(({ is_image }) => is_image);
    });
    return files.map((file) => ({ id: file.id, name: file.name, link: () => this.#store.linkTo(file) }));
  }

  /** @param {Message & {chat_id: string}} message */
  #heard(message) {
    if (message.chat_id !== this.#store.state.chat?.id || message.sender?.id === this.client?.userId || message.blocked) return;
    this.#announced = message.id;
    this.tell("message", message);
  }

  /** A message that streams is announced when it ends. One that is deleted leaves the announcer too. */
  #announce() {
    const message = this.#store.state.messages.findLast(({ id }) => id === this.#announced);
    const quote = message && !message.deleted && !message.blocked && message.stream !== "open" && quoteOf(message);
    say(this.#announcer, quote ? `${quote.author}: ${quote.text}` : "");
  }

  /** @param {string} id */
  #showMessage(id) {
    const row = this.#rows?.rowOf({ id });
    this.#sought = row ? undefined : id;
    if (!row) return this.#store.showAround(id);
    bringTo(this.#scroller, row, 0.35);
    row.classList.add("target");
    setTimeout(() => row.classList.remove("target"), HIGHLIGHT_FOR);
  }

  #scrolled() {
    const isAtEnd = isNearBottom(this.#scroller);
    this.#jump.hidden = isAtEnd && !this.#store.state.hasNewer;
    if (isAtEnd && this.#hadNewer) this.#store.loadNewer();
  }

  #toEnd() {
    this.#store.showLatest();
    this.#hadNewer = false;
    this.#scroller.scrollTop = 0;
    this.#scroller.focus({ preventScroll: true });
  }

  get #unread() {
    const { readSeq, state } = this.#store;
    return state.messages.filter(({ seq, notice, sender }) => seq > readSeq && !notice && sender?.id !== this.client?.userId);
  }

  /** At the opening, and when the user can see the chat again, what is new is shown from its start. */
  #showFirstUnread() {
    this.#hasOpened = true;
    const first = this.#unread.find(({ deleted, blocked }) => !deleted && !blocked);
    if (!first) return;
    this.#firstUnread = first.id;
    this.draw();
    const row = this.#rows?.rowOf(first);
    if (row && row.getBoundingClientRect().top < this.#scroller.getBoundingClientRect().top) bringTo(this.#scroller, row, 0.1);
  }

  /** A message is read once it has been in sight at two looks in a row. */
  #look() {
    const isConnected = this.client && isLive(this.client);
    if (isConnected && !this.#unread.length) return void (this.#wasAway = false);
    const isAway = !isConnected || !isInSight(this.#scroller, this.#scroller);
    if (this.#wasAway && !isAway) this.#showFirstUnread();
    const [earlier, latest] = [this.#glimpsed, isAway ? undefined : this.#latestInSight()];
    [this.#wasAway, this.#glimpsed] = [isAway, latest];
    if (earlier && latest) this.#read(earlier.seq < latest.seq ? earlier : latest);
  }

  #latestInSight() {
    return this.#unread.findLast((message) => {
      const row = this.#rows?.rowOf(message);
      return row && isInSight(row, this.#scroller);
    });
  }

  /** @param {Message | undefined} message */
  #read(message) {
    if (message) this.#store.markRead(message);
  }
}

define("belfry-chat", BelfryChat);
