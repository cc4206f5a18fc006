/**
 * Empties a page whose login has ended. Each page tells the other tabs who is logged in by now.
 *
 * A form with `data-changes-login` closes this browser's sockets before its answer brings the new cookie. So every tab
 * waits for the page that follows, and only then decides whether it is logged out.
 */

const LONGEST_WAIT = 60_000;

const meta = /** @type {HTMLMetaElement} */ (document.querySelector("meta[name=belfry-user]"));
const user = meta.content;
const tabs = new BroadcastChannel("belfry/user");
let waiting = 0;

/** Asks the server, since a socket also closes for reasons that leave the login valid. */
export async function leaveIfLoggedOut({ forgetDrafts = false } = {}) {
  if (waiting) return;
  const answer = await fetch(meta.dataset.url ?? "", { redirect: "manual" }).catch(() => null);
  const isOver = answer?.type === "opaqueredirect" || (answer?.ok && (await answer.text()) !== user);
  if (!isOver || waiting) return;
  if (forgetDrafts) sessionStorage.clear();
  document.title = "";
  document.body.hidden = true;
  location.replace(document.querySelector("[data-leave-to]")?.getAttribute("data-leave-to") ?? location.pathname + location.search);
}

function wait() {
  clearTimeout(waiting);
  waiting = setTimeout(() => {
    waiting = 0;
    leaveIfLoggedOut();
  }, LONGEST_WAIT);
}

/** @param {() => void} reconnect is called when the login has outlasted a change */
export function followLogin(reconnect) {
  tabs.addEventListener("message", ({ data }) => {
    if (data.isChanging) return wait();
    const hasWaited = waiting !== 0;
    clearTimeout(waiting);
    waiting = 0;
    if (data !== user) leaveIfLoggedOut({ forgetDrafts: true });
    else if (hasWaited) reconnect();
  });
  addEventListener("submit", (event) => {
    if (event.defaultPrevented || !(/** @type {Element} */ (event.target).matches("[data-changes-login]"))) return;
    wait();
    tabs.postMessage({ isChanging: true });
  });
  // The browser may bring this page back from its cache, after the change.
  addEventListener("pagehide", () => (waiting = 0));
}

tabs.postMessage(user);
