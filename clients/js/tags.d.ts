// The elements as tags. JSDoc cannot say this, so build.js adds it to the declarations.

import type { BelfryChat, BelfryChats, BelfryInbox, BelfryPreferences } from "./elements.js";

declare global {
  interface HTMLElementTagNameMap {
    "belfry-chat": BelfryChat;
    "belfry-chats": BelfryChats;
    "belfry-inbox": BelfryInbox;
    "belfry-preferences": BelfryPreferences;
  }
}
