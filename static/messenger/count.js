/** For every page: shows unread chats in the bar and on the tab's icon, and sends what was written offline. */

import { belfry, userId } from "../site/page.js";
import { Jobs, onLive } from "./jobs.js";
import "./outbox.js";

const badge = document.getElementById("chat-count");
const icon = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]"));
const icons = { plain: icon.href, unread: new URL("unread.svg", import.meta.url).href };
const jobs = new Jobs(1000);

async function count() {
  const { unread_chats: unread } = await belfry.api("GET", "/chats?limit=1");
  if (badge) Object.assign(badge, { textContent: unread > 99 ? "99+" : unread, hidden: !unread });
  icon.href = unread ? icons.unread : icons.plain;
}

const recount = () => jobs.add(count);

onLive(recount);
belfry.on("message", (message) => message.sender?.id !== userId && recount());
for (const event of ["message:deleted", "chat:updated", "chat:removed", "block:changed", "room:reset"]) belfry.on(event, recount);
