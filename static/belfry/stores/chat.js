/** @import { Belfry, Subscription } from "../client.js" */
/** @import { Quote } from "../chat/drafts.js" */
/** @import { Letter } from "../chat/outbox.js" */
/** @import { Attachment, Chat, Member, Message } from "./shapes.js" */
import { quoteOf } from "../chat/names.js";
import { sharedBy } from "../chat/shared.js";
import { Streams } from "../chat/streams.js";
import { typingTeller } from "../chat/typing.js";
import { isFinal } from "../jobs.js";
import { amended, inserted, reacted, replaced, without } from "./message-changes.js";
import { query, Store } from "./store.js";

const WHILE_POLLING = 5000;

/**
 * @typedef {object} ChatState
 * @property {Chat | null} chat Null until it has loaded, and for someone who is no member.
 * @property {Message[]} messages Oldest first, with notices among them.
 * @property {Letter[]} pending The user's own that the server does not have yet.
 * @property {Member[]} members The first 100, each with how far they have got.
 * @property {string[]} typing The ids of the others who are typing.
 * @property {string[]} blocked The ids of those here whom the user blocks, except the other person in a chat of two.
 * @property {{length: number, files: number, edit_seconds: number, delete_seconds: number} | null} limits What the server allows a message.
 * @property {boolean} hasMore Whether there are older messages.
 * @property {boolean} hasNewer Whether there are newer ones, which is so only after opening at a message.
 */

/** @typedef {(messages: Message[]) => Message[]} Change */

/** @extends {Store<ChatState>} */
export class ChatStore extends Store {
  #id;
  #path;
  #opensAt;
  /** @type {string | undefined} Where the next load opens. */
  #place;
  /** @type {Subscription | null} */
  #room = null;
  /** @type {Streams | null} */
  #streams = null;
  #following = new AbortController();
  /** @type {{older: string | null, newer: string | null}} The addresses of the pages on either side. */
  #beyond = { older: null, newer: null };
  /** @type {Change[] | null} Changes that a page on its way may lack. */
  #meanwhile = null;
  /** @type {Message | null} */
  #read = null;
  /** How many milliseconds this device's clock is ahead of the server's, as its last message showed. */
  #clockError = 0;

  /**
   * @param {Belfry | null} client @param {string} id
   * @param {{around?: string}} [options] Opens at a message's id or at "unread", and otherwise at the latest.
   */
  constructor(client, id, { around } = {}) {
    super(client, { chat: null, messages: [], pending: [], members: [], typing: [], blocked: [], limits: null, hasMore: false, hasNewer: false });
    this.#id = id;
    this.#path = `/chats/${encodeURIComponent(id)}`;
    this.#place = this.#opensAt = around;
    /** Call it at each keystroke, with whether there is any text. @type {(active: boolean) => void} */
    this.setTyping = client ? typingTeller(client, id) : () => {};
  }

  /**
   * The message is `pending` at once, and is tried until the server has it or refuses it.
   * @param {string} content @param {{files?: Iterable<File>, replyTo?: Message | Quote | null}} [options]
   */
  send = (content, { files = [], replyTo } = {}) => {
    const quote = replyTo && "seq" in replyTo ? quoteOf(replyTo) : (replyTo ?? null);
    this.#outbox.post({ chat: this.#loaded.id, content, quote, files: [...files] });
    this.setTyping(false);
    this.showLatest();
  };

  /** @param {Letter} letter One of `pending` that has failed. */
  retry = (letter) => this.#outbox.retry(letter);

  /** It also cancels an upload. @param {Letter} letter */
  discard = (letter) => this.#outbox.discard(letter);

  loadMore = () => this.queue(this.#loadOlder);

  loadNewer = () => this.queue(this.#loadNewer);

  showLatest = () => void (this.state.hasNewer && this.#reload(undefined));

  /** Loads the messages around one that is not among `messages`. @param {string} id */
  showAround = (id) => this.#reload(id);

  /** Marks the chat read up to a message, by default the latest. @param {Message} [upTo] */
  markRead = (upTo) => {
    const last = this.state.messages.findLast((message) => !message.notice && message.seq <= (upTo?.seq ?? Infinity));
    if (!last || last.seq <= this.readSeq) return;
    this.#read = last;
    this.queue(this.#tellRead);
  };

  /** Whether it is the user's own, and recent enough. @param {Message} message */
  mayEdit = (message) => message.stream !== "open" && this.#mayChange(message, this.state.limits?.edit_seconds);

  /** Whether the user may delete it for everyone. @param {Message} message */
  mayRemove = (message) => this.#mayChange(message, this.state.limits?.delete_seconds, this.state.chat?.role === "owner");

  /** @param {{id: string}} message @param {string} content */
  edit = ({ id }, content) => this.#ask("PATCH", `/messages/${id}`, { content });

  /** Deletes it for everyone. @param {{id: string}} message */
  remove = ({ id }) => this.#ask("DELETE", `/messages/${id}`);

  /** Deletes it for this user alone. @param {{id: string}} message */
  hide = ({ id }) => this.#ask("POST", `/messages/${id}/hide`);

  /** @param {{id: string}} message @param {string} emoji */
  react = ({ id }, emoji, active = true) => this.#ask(active ? "PUT" : "DELETE", `/messages/${id}/reactions/${encodeURIComponent(emoji)}`);

  /** @param {{id: string}} message @param {string} action The `id` of one of its `actions`. */
  takeAction = ({ id }, action) => this.#ask("POST", `/messages/${id}/actions/${encodeURIComponent(action)}`);

  /** Ends a message that is streaming. @param {{id: string}} message */
  stop = ({ id }) => this.#ask("POST", `/messages/${id}/stop`);

  /** @param {{title?: string, muted?: boolean, archived?: boolean}} changes */
  update = (changes) => this.#ask("PATCH", this.#path, changes);

  accept = () => this.#ask("POST", `${this.#path}/accept`);

  decline = () => this.#ask("POST", `${this.#path}/decline`);

  /** @param {{id: string}} person */
  block = ({ id }, active = true) => this.#ask(active ? "PUT" : "DELETE", `/blocks/${encodeURIComponent(id)}`);

  /**
   * An address for a file that needs no header, and works for a few minutes.
   * @param {Attachment} file @param {{thumbnail?: boolean}} [options] @returns {Promise<string>}
   */
  linkTo = async (file, { thumbnail = false } = {}) => {
    const link = await this.api("GET", `/attachments/${file.id}/link`);
    return (thumbnail && link.thumbnail_url) || link.url;
  };

  /** How far the user has read, counting what the server has yet to hear of. */
  get readSeq() {
    return Math.max(this.#read?.seq ?? 0, this.state.chat?.read_seq ?? 0);
  }

  get #loaded() {
    if (!this.state.chat) throw new Error("The chat has not loaded.");
    return this.state.chat;
  }

  get #outbox() {
    if (!this.client?.userId) throw new Error("The chat has not loaded.");
    return sharedBy(this.client).outbox;
  }

  /** @param {Message} message */
  #mayChange({ sender, deleted, created_at }, seconds = 0, regardless = false) {
    const isRecent = Date.now() - this.#clockError - Date.parse(created_at) <= seconds * 1000;
    return !deleted && !this.state.chat?.frozen && (regardless || (sender?.id === this.client?.userId && isRecent));
  }

  /** The change itself arrives as an event. @param {string} method @param {string} path @param {object} [body] */
  async #ask(method, path, body) {
    await this.api(method, path, body);
    if (this.client?.state === "polling") this.client.wake();
  }

  /** @protected @param {Belfry} client */
  listen(client) {
    /** @param {string} event @param {(data: any) => void} listener */
    const on = (event, listener) => client.on(event, (data) => data.chat_id === (this.state.chat?.id ?? this.#id) && listener(data));
    // Polling brings neither presence nor receipts.
    const timer = setInterval(() => client.state === "polling" && this.#room && this.queue(this.#loadMembers), WHILE_POLLING);
    const { signal } = (this.#following = new AbortController());
    this.#streams = new Streams(client, () => this.#show(this.state.messages), signal);
    return [
      on("chat:added", () => this.queue(this.#room ? this.#loadMembers : this.#load)),
      on("chat:requested", () => this.queue(this.#load)),
      on("chat:updated", (chat) => this.state.chat && this.set({ chat })),
      on("message:hidden", ({ message_id }) => this.#change((messages) => without(messages, message_id))),
      on("message:acted", ({ message_id, action_taken }) => this.#change((messages) => amended(messages, message_id, { action_taken }))),
      on("chat:delivered", ({ positions }) => this.#advance("delivered_seq", positions)),
      on("chat:read", ({ positions }) => this.#advance("read_seq", positions)),
      client.on("block:changed", () => this.#room && [this.#loadAgain, this.#loadMembers].forEach((job) => this.queue(job))),
      client.on("presence", (presence) => this.#notePresence(presence)),
      () => {
        clearInterval(timer);
        this.#following.abort();
        this.#leave();
      },
    ];
  }

  /** The room's events are replayed after a break, but receipts are not. @protected */
  catchUp() {
    if (this.client?.userId) this.#followShared(this.client);
    this.queue(this.#room ? this.#loadMembers : this.#load);
  }

  /** This goes on without the chat, so that a user who is removed still sees what they had not sent. @param {Belfry} client */
  #followShared(client) {
    const { outbox, typists } = sharedBy(client);
    const { signal } = this.#following;
    outbox.addEventListener("change", this.#showPending, { signal });
    outbox.addEventListener("sent", this.#sent, { signal });
    typists.addEventListener("change", this.#showTyping, { signal });
    this.#showPending();
    this.#showTyping();
  }

  /** @param {string | undefined} place */
  #reload(place) {
    this.#place = place;
    this.queue(this.#load);
  }

  #load = async (/** @type {AbortSignal} */ signal) => {
    const history = this.api("GET", `${this.#path}/messages${query({ notices: true, around: this.#place })}`, undefined, signal);
    const [people, page] = await Promise.all([this.#fetchPeople(signal), history]);
    if (signal.aborted) return;
    this.#leave();
    this.#place = this.#opensAt;
    this.#beyond = { older: page.next, newer: page.previous };
    this.#follow(/** @type {Belfry} */ (this.client), people.chat.id, page.seq);
    this.#show(page.results.reverse(), people);
    this.set({ limits: page.limits });
  };

  /** @param {AbortSignal} signal @returns {Promise<{chat: Chat, members: Member[]}>} */
  async #fetchPeople(signal) {
    const get = (/** @type {string} */ path) => this.api("GET", path, undefined, signal);
    const [chat, members] = await Promise.all([get(this.#path), get(`${this.#path}/members?limit=100`)]);
    return { chat, members: members.results };
  }

  /** @param {Belfry} client @param {string} id @param {number} after */
  #follow(client, id, after) {
    const room = (this.#room = client.subscribe(`chat:${id}`, { after }));
    room.on("message", (message) => this.#change((messages) => this.#extended(messages, message)));
    room.on("chat:notice", (notice) => this.#change((messages) => this.#extended(messages, notice)));
    room.on("message:edited", (message) => this.#change((messages) => replaced(messages, message)));
    // A replay leaves out a message that has since been deleted, and brings only its marker.
    room.on("message:deleted", (marker) => this.#change((all) => replaced(marker.seq > after ? this.#extended(all, marker) : all, marker)));
    room.on("message:reaction", (reaction) => this.#change((messages) => reacted(messages, reaction)));
    room.on("chat:members", () => this.queue(this.#loadMembers));
    room.on("room:reset", () => this.queue(this.#load));
    room.on("room:unsubscribed", () => {
      this.#leave();
      this.#beyond = { older: null, newer: null };
      this.#show([], { chat: null, members: [] });
    });
  }

  /** A new message waits for its page while those before it are not loaded. @param {Message[]} messages @param {Message} message */
  #extended(messages, message) {
    return this.#beyond.newer ? messages : inserted(messages, message);
  }

  #leave() {
    this.#room?.close();
    this.#room = null;
  }

  /** @param {Event} event */
  #sent = (event) => {
    const { chat, message } = /** @type {CustomEvent} */ (event).detail;
    if (message) this.#clockError = Date.now() - Date.parse(message.created_at);
    if (message && chat === this.state.chat?.id) this.#change((messages) => this.#extended(messages, message));
  };

  #showPending = () => this.set({ pending: this.#pending(this.state.messages) });

  #showTyping = () => this.set({ typing: this.client ? sharedBy(this.client).typists.in(this.state.chat?.id ?? this.#id) : [] });

  /** @param {Message[]} messages */
  #pending(messages) {
    const arrived = new Set(messages.map((message) => message.request_id));
    return this.#outbox.letters().filter((letter) => letter.chat === (this.state.chat?.id ?? this.#id) && !arrived.has(letter.id));
  }

  /** @param {Change} change */
  #change(change) {
    this.#meanwhile?.push(change);
    this.#show(change(this.state.messages));
  }

  /** @param {Message[]} given @param {Pick<ChatState, "chat" | "members">} people */
  #show(given, { chat, members } = this.state) {
    this.#streams?.follow(given.filter(({ stream, deleted }) => stream === "open" && !deleted));
    const messages = given.map((message) => {
      const text = this.#streams?.textOf(message.id);
      return text && (text.content !== message.content || text.html !== message.html) ? { ...message, ...text } : message;
    });
    const people = [...members, ...messages.flatMap(({ sender }) => sender ?? [])];
    // In a chat of two, a block stops the writing instead.
    const pair = (chat?.member_count ?? 0) > 2 ? [] : members.map(({ id }) => id);
    const blocked = [...new Set(people.flatMap(({ id, blocked }) => (blocked && !pair.includes(id) ? id : [])))];
    const [hasMore, hasNewer] = [Boolean(this.#beyond.older), Boolean(this.#beyond.newer)];
    this.set({ chat, members, messages, blocked, hasMore, hasNewer, pending: this.#pending(messages) });
  }

  /** Shows what `fetch` gives, with the changes that came while it ran. @param {() => Promise<Message[]>} fetch */
  async #merge(fetch) {
    const changes = (this.#meanwhile = /** @type {Change[]} */ ([]));
    const messages = await fetch().finally(() => (this.#meanwhile = null));
    if (this.#room) this.#show(changes.reduce((all, change) => change(all), messages));
  }

  /** @param {"older" | "newer"} side @param {AbortSignal} signal */
  async #loadBeyond(side, signal) {
    const address = this.#beyond[side];
    if (!address || !this.#room) return;
    await this.#merge(async () => {
      const page = await this.api("GET", address, undefined, signal);
      this.#beyond[side] = side === "older" ? page.next : page.previous;
      return page.results.reduce(inserted, this.state.messages);
    });
  }

  #loadOlder = (/** @type {AbortSignal} */ signal) => this.#loadBeyond("older", signal);

  #loadNewer = (/** @type {AbortSignal} */ signal) => this.#loadBeyond("newer", signal);

  /** A block changes what the user sees of every message that is loaded. */
  #loadAgain = (/** @type {AbortSignal} */ signal) =>
    this.#merge(async () => {
      const [first, last] = [this.state.messages[0], this.state.messages.at(-1)];
      /** @type {Message[]} */
      const messages = [];
      let next = last && `${this.#path}/messages${query({ notices: true, limit: 100, before: last.seq + 1 })}`;
      while (next && (messages.at(-1)?.seq ?? Infinity) > first.seq) {
        const page = await this.api("GET", next, undefined, signal);
        messages.push(...page.results);
        next = page.next;
      }
      return messages.filter(({ seq }) => seq >= first.seq).reverse();
    });

  #loadMembers = async (/** @type {AbortSignal} */ signal) => {
    const people = await this.#fetchPeople(signal);
    if (!this.#room) return;
    const known = new Map(this.state.members.map((member) => [member.id, member]));
    // Receipts may have overtaken the answer.
    const members = people.members.map((member) => ({
      ...member,
      delivered_seq: Math.max(member.delivered_seq, known.get(member.id)?.delivered_seq ?? 0),
      read_seq: Math.max(member.read_seq, known.get(member.id)?.read_seq ?? 0),
    }));
    this.#show(this.state.messages, { ...people, members });
  };

  /** A refusal is no failure to show: the message or the membership has gone meanwhile. */
  #tellRead = () =>
    this.api("POST", `${this.#path}/read`, { message_id: this.#read?.id }).catch((error) => {
      if (!isFinal(error)) throw error;
    });

  /** @param {"delivered_seq" | "read_seq"} name @param {Record<string, number>} positions */
  #advance(name, positions) {
    const members = this.state.members.map((member) =>
      positions[member.id] > member[name] ? { ...member, [name]: positions[member.id] } : member,
    );
    this.set({ members });
  }

  /** @param {{user_id: string, online: boolean, last_seen: string | null}} presence */
  #notePresence({ user_id, online, last_seen }) {
    if (!this.state.members.some(({ id }) => id === user_id)) return;
    this.set({ members: this.state.members.map((member) => (member.id === user_id ? { ...member, online, last_seen } : member)) });
  }
}
