/** One chat: joins its parts to its room. */

/** @import { Pane } from "./pane.js" */
import { belfry } from "../site/page.js";
import { Composer } from "./composer.js";
import { all, copyOf, one } from "./dom.js";
import { followHeader } from "./header.js";
import { handleMenus } from "./menu.js";
import { showOutgoing } from "./outgoing.js";
import { closeOverlays } from "./overlays.js";
import { handlePictures } from "./pictures.js";
import { watchReading } from "./reading.js";
import { followStreams } from "./streaming.js";
import { Thread } from "./thread.js";

/** @param {HTMLElement} root @param {Pane} pane */
export function openConversation(root, pane) {
  const chat = { root, pane, id: root.dataset.chat ?? "", url: root.dataset.url ?? "" };
  const thread = new Thread(chat);
  const room = belfry.subscribe(`chat:${chat.id}`, { after: Number(root.dataset.seq) });
  pane.onClose(room.close);
  pane.onClose(closeOverlays);

  room.on("message", () => thread.catchUp());
  room.on("chat:notice", () => thread.catchUp());
  room.on("message:edited", ({ id }) => thread.refresh(id));
  room.on("message:deleted", ({ id }) => thread.refresh(id));
  room.on("message:reaction", (data) => thread.refresh(data.message_id));
  room.on("room:reset", () => thread.reload());
  room.on("room:unsubscribed", () => {
    closeOverlays();
    root.replaceWith(copyOf(one("#gone", root)));
  });
  pane.on("chat:added chat:requested", (data) => data.chat_id === chat.id && !root.isConnected && pane.reopen(chat.url));
  pane.on("message:hidden message:acted", (data) => data.chat_id === chat.id && thread.refresh(data.message_id));
  pane.on("block:changed", () => thread.refreshAll());

  followHeader(chat, thread);
  showOutgoing(chat, thread);
  followStreams(chat, thread);
  handlePictures(chat, thread);
  const readWhatIsInView = watchReading(chat, thread);
  const [form] = all("#composer", root);
  handleMenus(chat, thread, form ? new Composer(form, chat, thread, readWhatIsInView) : null);

  // `autofocus` finds the place on a page without scripts. Here it would take the focus from the message box.
  for (const message of all("[autofocus]", root)) message.removeAttribute("autofocus");
  const { marks } = thread.view;
  if (marks.target) thread.pointOut(marks.target);
  else if (marks["first-unread"]) thread.view.scrollTo(marks["first-unread"], 0.1);
  if (location.pathname === chat.url) history.replaceState(null, "", chat.url);
}
