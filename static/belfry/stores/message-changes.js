/** What each event does to a list of messages. All are harmless to apply twice. */

/** @import { Message } from "./shapes.js" */

/** @param {Message[]} messages @param {Message} message */
export function inserted(messages, message) {
  if (messages.some(({ id }) => id === message.id)) return messages;
  return [...messages, message].sort((a, b) => a.seq - b.seq);
}

/** Also empties the quotes of it. @param {Message[]} messages @param {string} id */
export function without(messages, id) {
  return requoted(messages.filter((message) => message.id !== id), id, { deleted: true, content: "" });
}

/** Also where it is quoted. @param {Message[]} messages @param {Message} message */
export function replaced(messages, message) {
  const { id, deleted, blocked, content } = message;
  const quoted = blocked ? "" : [...content].slice(0, 200).join("");
  return requoted(amended(messages, id, message), id, { deleted, content: quoted });
}

/** @param {Message[]} messages @param {string} id @param {Partial<Message>} changes */
export const amended = (messages, id, changes) => messages.map((message) => (message.id === id ? { ...message, ...changes } : message));

/** @param {Message[]} messages @param {{message_id: string, emoji: string, user_id: string, active: boolean}} reaction */
export function reacted(messages, { message_id, emoji, user_id, active }) {
  return messages.map((message) => {
    if (message.id !== message_id || message.deleted) return message;
    const users = new Map(message.reactions.map((reaction) => [reaction.emoji, reaction.user_ids]));
    users.set(emoji, [...(users.get(emoji) ?? []).filter((id) => id !== user_id), ...(active ? [user_id] : [])]);
    const reactions = [...users].flatMap(([emoji, user_ids]) => (user_ids.length ? [{ emoji, user_ids }] : []));
    return { ...message, reactions };
  });
}

/** A quote that is empty for this reader stays so. @param {Message[]} messages @param {string} id @param {{deleted: boolean, content: string}} changes */
function requoted(messages, id, changes) {
  return messages.map((message) =>
    message.reply_to?.id === id && !message.reply_to.deleted ? { ...message, reply_to: { ...message.reply_to, ...changes } } : message,
  );
}
