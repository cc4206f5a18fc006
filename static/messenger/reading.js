/** A message is read after two seconds in view in a visible tab. The jump button counts those that are not. */

/** @import { Chat } from "./chat.js" */
/** @import { Thread } from "./thread.js" */
import { belfry } from "../site/page.js";
import { isIncoming, seqOf } from "./chat.js";
import { one } from "./dom.js";
import { Jobs } from "./jobs.js";

const READ_AFTER = 2000;
const MOST_SHOWN = 99;

/**
 * @param {Chat} chat @param {Thread} thread
 * @returns {() => void} Reads what is in view at once. Whoever answers has read what they answer, however quickly.
 */
export function watchReading({ root, id: chatId, pane }, thread) {
  const { scroller } = thread.view;
  const jump = one("#jump", root);
  // These go on when the chat is left, so that what was read stays read.
  const jobs = new Jobs(500);
  /** @type {Map<Element, number>} The messages in view, each with its timer. */
  const inView = new Map();
  let readSeq = Number(root.dataset.readSeq);
  let readId = "";
  /** @type {{unread_count: number, read_seq: number} | undefined} As the server last said. */
  let counted;

  const unread = () => thread.messages().filter((message) => seqOf(message) > readSeq && !message.matches(".mine, .chat-notice"));

  const watcher = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) {
        clearTimeout(inView.get(target));
        if (isIntersecting) inView.set(target, startTimer(target));
        else inView.delete(target);
      }
      showJump();
    },
    // A sliver at the edge is not in view.
    { root: scroller, rootMargin: "-16px 0px" },
  );

  /** @param {Element} message */
  const startTimer = (message) => (document.hidden ? 0 : setTimeout(markRead, READ_AFTER, message));

  function restartTimers() {
    for (const [message, timer] of inView) {
      clearTimeout(timer);
      inView.set(message, startTimer(message));
    }
  }

  /** @param {HTMLElement} message */
  function markRead(message) {
    watcher.unobserve(message);
    inView.delete(message);
    if (!message.isConnected || seqOf(message) <= readSeq) return;
    [readSeq, readId] = [seqOf(message), message.dataset.id ?? ""];
    jobs.add(tell);
    showJump();
  }

  const tell = () => belfry.api("POST", `/chats/${chatId}/read`, { message_id: readId });

  function watch() {
    for (const message of unread()) watcher.observe(message);
    requestAnimationFrame(showJump);
    if (!thread.hasEnd()) jobs.add(count);
  }

  function showJump() {
    jump.hidden = thread.following();
    const { bottom } = scroller.getBoundingClientRect();
    const below = unread().filter((message) => isIncoming(message) && message.getBoundingClientRect().top >= bottom).length + unloaded();
    Object.assign(one(".badge", jump), { textContent: below > MOST_SHOWN ? `${MOST_SHOWN}+` : below, hidden: !below });
  }

  /** Unread messages that are not on the page yet. */
  function unloaded() {
    if (thread.hasEnd() || !counted) return 0;
    const { unread_count: all, read_seq: read } = counted;
    return Math.max(all - thread.messages().filter((message) => isIncoming(message) && seqOf(message) > read).length, 0);
  }

  async function count() {
    if (thread.hasEnd() || !root.isConnected) return;
    counted = await belfry.api("GET", `/chats/${chatId}`);
    showJump();
  }

  pane.on("message message:deleted", (data) => data.chat_id === chatId && jobs.add(count));
  pane.on("chat:updated", (chat) => {
    if (chat.chat_id === chatId) readSeq = Math.max(readSeq, chat.read_seq);
    showJump();
  });
  pane.onClose(() => watcher.disconnect());
  document.addEventListener("visibilitychange", restartTimers, { signal: pane.signal });

  jump.addEventListener("click", (event) => {
    event.preventDefault();
    thread.showEnd();
    scroller.focus({ preventScroll: true });
  });

  scroller.addEventListener("scroll", showJump, { passive: true });
  thread.addEventListener("change", watch);
  watch();

  return () => {
    for (const message of unread()) if (inView.has(message)) markRead(message);
  };
}
