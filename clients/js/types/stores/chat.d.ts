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
export class ChatStore extends Store<ChatState> {
    /**
     * @param {Belfry | null} client @param {string} id
     * @param {{around?: string}} [options] Opens at a message's id or at "unread", and otherwise at the latest.
     */
    constructor(client: Belfry | null, id: string, { around }?: {
        around?: string;
    });
    /** Call it at each keystroke, with whether there is any text. @type {(active: boolean) => void} */
    setTyping: (active: boolean) => void;
    /**
     * The message is `pending` at once, and is tried until the server has it or refuses it.
     * @param {string} content @param {{files?: Iterable<File>, replyTo?: Message | Quote | null}} [options]
     */
    send: (content: string, { files, replyTo }?: {
        files?: Iterable<File>;
        replyTo?: Message | Quote | null;
    }) => void;
    /** @param {Letter} letter One of `pending` that has failed. */
    retry: (letter: Letter) => void;
    /** It also cancels an upload. @param {Letter} letter */
    discard: (letter: Letter) => void;
    loadMore: () => void;
    loadNewer: () => void;
    showLatest: () => undefined;
    /** Loads the messages around one that is not among `messages`. @param {string} id */
    showAround: (id: string) => void;
    /** Marks the chat read up to a message, by default the latest. @param {Message} [upTo] */
    markRead: (upTo?: Message) => void;
    /** Whether it is the user's own, and recent enough. @param {Message} message */
    mayEdit: (message: Message) => boolean;
    /** Whether the user may delete it for everyone. @param {Message} message */
    mayRemove: (message: Message) => boolean;
    /** @param {{id: string}} message @param {string} content */
    edit: ({ id }: {
        id: string;
    }, content: string) => Promise<void>;
    /** Deletes it for everyone. @param {{id: string}} message */
    remove: ({ id }: {
        id: string;
    }) => Promise<void>;
    /** Deletes it for this user alone. @param {{id: string}} message */
    hide: ({ id }: {
        id: string;
    }) => Promise<void>;
    /** @param {{id: string}} message @param {string} emoji */
    react: ({ id }: {
        id: string;
    }, emoji: string, active?: boolean) => Promise<void>;
    /** @param {{id: string}} message @param {string} action The `id` of one of its `actions`. */
    takeAction: ({ id }: {
        id: string;
    }, action: string) => Promise<void>;
    /** Ends a message that is streaming. @param {{id: string}} message */
    stop: ({ id }: {
        id: string;
    }) => Promise<void>;
    /** @param {{title?: string, muted?: boolean, archived?: boolean}} changes */
    update: (changes: {
        title?: string;
        muted?: boolean;
        archived?: boolean;
    }) => Promise<void>;
    accept: () => Promise<void>;
    decline: () => Promise<void>;
    /** @param {{id: string}} person */
    block: ({ id }: {
        id: string;
    }, active?: boolean) => Promise<void>;
    /**
     * An address for a file that needs no header, and works for a few minutes.
     * @param {Attachment} file @param {{thumbnail?: boolean}} [options] @returns {Promise<string>}
     */
    linkTo: (file: Attachment, { thumbnail }?: {
        thumbnail?: boolean;
    }) => Promise<string>;
    /** How far the user has read, counting what the server has yet to hear of. */
    get readSeq(): number;
    #private;
}
export type ChatState = {
    /**
     * Null until it has loaded, and for someone who is no member.
     */
    chat: Chat | null;
    /**
     * Oldest first, with notices among them.
     */
    messages: Message[];
    /**
     * The user's own that the server does not have yet.
     */
    pending: Letter[];
    /**
     * The first 100, each with how far they have got.
     */
    members: Member[];
    /**
     * The ids of the others who are typing.
     */
    typing: string[];
    /**
     * The ids of those here whom the user blocks, except the other person in a chat of two.
     */
    blocked: string[];
    /**
     * What the server allows a message.
     */
    limits: {
        length: number;
        files: number;
        edit_seconds: number;
        delete_seconds: number;
    } | null;
    /**
     * Whether there are older messages.
     */
    hasMore: boolean;
    /**
     * Whether there are newer ones, which is so only after opening at a message.
     */
    hasNewer: boolean;
};
export type Change = (messages: Message[]) => Message[];
import { Store } from "./store.js";
import type { Message } from "./shapes.js";
import type { Quote } from "../chat/drafts.js";
import type { Letter } from "../chat/outbox.js";
import type { Attachment } from "./shapes.js";
import type { Belfry } from "../client.js";
import type { Chat } from "./shapes.js";
import type { Member } from "./shapes.js";
