/** The chat's header: its name, presence and typing. It also brings the receipts and the members' names. */

/** @import { Chat } from "./chat.js" */
/** @import { Thread } from "./thread.js" */
import { highlightMentions } from "../belfry/chat/mentions.js";
import { morph } from "../site/morph.js";
import { belfry, fetchHtml, userId } from "../site/page.js";
import { seqOf } from "./chat.js";
import { all, naming, one } from "./dom.js";
import { setTitle } from "./title.js";
import { typists } from "./typists.js";

const WHILE_POLLING = 5000;

/** @param {Chat} chat @param {Thread} thread */
export function followHeader({ root, id: chatId, url, pane }, thread) {
  const header = one("#chat-header", root);
  const jobs = pane.jobs(250);
  /** How far anyone else has got. */
  const furthest = { delivered: Number(header.dataset.delivered), read: Number(header.dataset.read) };
  /** @returns {{id: string, name: string, username: string}[]} */
  const members = () => JSON.parse(one("#members", header).textContent ?? "");

  async function load() {
    if (!root.isConnected) return;
    const fresh = one("#chat-header", await fetchHtml(`${url}header/`));
    if (!root.isConnected) return;
    // What stands in place of the message box has changed, and so has every menu.
    if (fresh.dataset.closed !== header.dataset.closed) return pane.reopen(url);
    setTitle(one("h1", fresh).textContent ?? "");
    // An owner's menus have more in them.
    if (fresh.dataset.role !== header.dataset.role) thread.refreshAll();
    morph(header, fresh);
    advance("delivered", [Number(header.dataset.delivered)]);
    advance("read", [Number(header.dataset.read)]);
    showTyping();
    showMentions();
  }

  const reload = () => jobs.add(load);

  /** @param {"delivered" | "read"} kind @param {number[]} positions */
  function advance(kind, positions) {
    furthest[kind] = Math.max(furthest[kind], ...positions);
    showTicks();
  }

  function showTicks() {
    for (const message of all("#messages .mine:not([data-state=read])", root)) {
      if (seqOf(message) <= furthest.read) message.dataset.state = "read";
      else if (seqOf(message) <= furthest.delivered) message.dataset.state = "delivered";
    }
  }

  function showMentions() {
    const usernames = members().map(({ username }) => username);
    const own = members().find(({ id }) => id === userId)?.username;
    for (const text of all("#messages .text", root)) highlightMentions(text, usernames, own);
  }

  function showTyping() {
    const [first, second] = typists.in(chatId);
    const line = one(".typing", header);
    header.toggleAttribute("data-typing", first !== undefined);
    if (first === undefined) line.textContent = "";
    else line.textContent = second ? (line.dataset.many ?? "") : naming(line.dataset.one, nameOf(first) ?? line.dataset.someone ?? "");
  }

  /** @param {string} id */
  function nameOf(id) {
    const written = thread.messages().find((message) => message.dataset.sender === id);
    return members().find((member) => member.id === id)?.name ?? written?.querySelector(".author")?.textContent;
  }

  for (const kind of /** @type {const} */ (["delivered", "read"])) {
    pane.on(`chat:${kind}`, ({ chat_id: id, positions }) => {
      if (id === chatId) advance(kind, Object.keys(positions).flatMap((user) => (user === userId ? [] : positions[user])));
    });
  }

  pane.on("chat:members chat:added", (data) => data.chat_id === chatId && reload());
  pane.on("chat:updated", ({ chat_id: id, title, frozen }) => {
    if (id === chatId && (title !== header.dataset.title || frozen !== (header.dataset.closed === "frozen"))) reload();
  });
  pane.on("block:changed", reload);
  pane.on("presence", (data) => data.user_id === header.dataset.peer && reload());
  pane.onLive(reload);
  // Polling brings neither presence nor receipts.
  pane.every(WHILE_POLLING, () => belfry.state === "polling" && !document.hidden && reload());
  thread.addEventListener("change", showTicks);
  thread.addEventListener("change", showMentions);
  typists.addEventListener("change", showTyping, { signal: pane.signal });
  showTyping();
  showMentions();
}
