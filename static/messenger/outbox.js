/** The logged-in user's messages on their way. Every page sends them. */

import { Outbox } from "../belfry/chat/outbox.js";
import { pathTo } from "../site/addresses.js";
import { belfry, toast, userId } from "../site/page.js";

/** @typedef {import("../belfry/chat/outbox.js").Letter} Letter */

export const outbox = new Outbox(belfry, userId);
export const { letters, post, retry, discard } = outbox;

outbox.addEventListener("stranded", () => toast(document.body.dataset.chatGone ?? "", { href: pathTo("chat/"), error: true }));
