/** Lets the text of a message grow while it streams. Its end is an edit, which brings the formatted text. */

/** @import { Chat } from "./chat.js" */
/** @import { Thread } from "./thread.js" */
import { extendText, Streams } from "../belfry/chat/streams.js";
import { belfry } from "../site/page.js";
import { one } from "./dom.js";

/** @param {Chat} chat @param {Thread} thread */
export function followStreams({ pane }, thread) {
  const streams = new Streams(belfry, () => thread.view.keepingPlace(write, thread.following()), pane.signal);
  const open = () => thread.messages().filter((message) => message.dataset.stream === "open");

  function write() {
    for (const message of open()) {
      const text = streams.textOf(message.dataset.id ?? "");
      if (text) extendText(one(".text", message), text);
    }
  }

  function follow() {
    // The page's text is no start to count from, since parsing HTML changes line breaks.
    streams.follow(open().map((message) => ({ id: message.dataset.id ?? "", content: "" })));
    write();
  }

  thread.addEventListener("change", follow);
  follow();
}
