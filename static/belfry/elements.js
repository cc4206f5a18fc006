/** Defines `<belfry-inbox>`, `<belfry-preferences>`, `<belfry-chats>` and `<belfry-chat>`. On a server it does nothing. */

export { BelfryChat } from "./chat-element.js";
export { BelfryChats } from "./chats-element.js";
export { BelfryInbox } from "./inbox-element.js";
export { BelfryPreferences } from "./preferences-element.js";
