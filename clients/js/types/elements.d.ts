export { BelfryChat } from "./chat-element.js";
export { BelfryChats } from "./chats-element.js";
export { BelfryInbox } from "./inbox-element.js";
export { BelfryPreferences } from "./preferences-element.js";
