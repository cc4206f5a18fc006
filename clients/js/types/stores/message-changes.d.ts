/** What each event does to a list of messages. All are harmless to apply twice. */
/** @import { Message } from "./shapes.js" */
/** @param {Message[]} messages @param {Message} message */
export function inserted(messages: Message[], message: Message): Message[];
/** Also empties the quotes of it. @param {Message[]} messages @param {string} id */
export function without(messages: Message[], id: string): Message[];
/** Also where it is quoted. @param {Message[]} messages @param {Message} message */
export function replaced(messages: Message[], message: Message): Message[];
/** @param {Message[]} messages @param {{message_id: string, emoji: string, user_id: string, active: boolean}} reaction */
export function reacted(messages: Message[], { message_id, emoji, user_id, active }: {
    message_id: string;
    emoji: string;
    user_id: string;
    active: boolean;
}): Message[];
export function amended(messages: Message[], id: string, changes: Partial<Message>): Message[];
import type { Message } from "./shapes.js";
