/** Lets the text of a message grow while it streams. Its end is an edit. */

/** @import { Chat } from "./chat.js" */
/** @import { Thread } from "./thread.js" */
import { growTo, Streams } from "../belfry/chat/streams.js";
import { belfry } from "../site/page.js";
import { one } from "./dom.js";

/** @param {Chat} chat @param {Thread} thread */
export function followStreams({ pane }, thread) {
  const streams = new Streams(belfry, () => thread.view.keepingPlace(write, thread.following()), pane.signal);
  const open = () => thread.messages().filter((message) => message.dataset.stream === "open");

  function write() {
    for (const message of open()) {
      const text = streams.textOf(message.dataset.id ?? "");
      if (text?.content) growTo(one(".text", message), text.html);
    }
  }

  function follow() {
    // The page's text is no start to count from, since it lacks the marks that format it.
    streams.follow(open().map((message) => ({ id: message.dataset.id ?? "", content: "", html: "" })));
    write();
  }

  thread.addEventListener("change", follow);
  follow();
}
