/** A message's menu and buttons. Without this, they are links and a form that work too. */

import { submit, toast, toastFailure } from "../site/page.js";
import { root, serverTime } from "./chat.js";
import { all, arrowKeys, closest, isTouch, one } from "./dom.js";
import { refresh, showMessage } from "./thread.js";
import { scroller } from "./view.js";

const GAP = 8;

/** @param {import("./composer.js").Composer | null} composer */
export function handleMenus(composer) {
  /** @type {Record<string, (message: HTMLElement) => void>} */
  const actions = { reply: (message) => composer?.reply(message), edit: (message) => composer?.edit(message), copy };
  let menuWasOpen = false;

  // The browser closes an open menu before the click, and that tap should do nothing else.
  scroller.addEventListener("pointerdown", () => (menuWasOpen = root.querySelector(":popover-open") !== null));

  scroller.addEventListener("click", (event) => {
    const message = closest(event, ".message");
    const control = closest(event, "a, button, summary");
    const dismisses = menuWasOpen && isTouch() && !closest(event, ".message-menu");
    menuWasOpen = false;
    if (dismisses) event.preventDefault();
    if (dismisses || !message) return;
    if (control) closest(event, ".message-menu")?.hidePopover();
    const { quoted, action = "" } = control?.dataset ?? {};
    const tapsBubble = !control && isTouch() && closest(event, ".bubble") && getSelection()?.isCollapsed;
    if (quoted) showMessage(quoted);
    else if (action in actions) actions[action](message);
    else if (tapsBubble || control?.matches(".menu-button")) toggleMenu(message);
    else return;
    event.preventDefault();
  });

  scroller.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!(target instanceof HTMLElement)) return;
    if (key === "Enter" && target.matches(".message")) toggleMenu(target);
    else if (key === "ArrowUp" && target === scroller) lastInView()?.focus();
    else return;
    event.preventDefault();
  });

  arrowKeys(scroller, ":popover-open :is(a, button)");
  arrowKeys(scroller, ".message");

  one("#act").addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = /** @type {HTMLElement} */ (/** @type {SubmitEvent} */ (event).submitter);
    const id = /** @type {HTMLElement} */ (button.closest(".message")).dataset.id ?? "";
    await submit(/** @type {HTMLFormElement} */ (event.target), button).catch(toastFailure);
    refresh(id);
  });
}

function lastInView() {
  const { bottom } = scroller.getBoundingClientRect();
  return all(".message", scroller).findLast((message) => message.getBoundingClientRect().top < bottom);
}

/**
 * Opens the menu by its button, without what it is too late for, or closes it. None of this waits for the `toggle`
 * event, because a browser may hand over the next keys first.
 * @param {HTMLElement} message
 */
function toggleMenu(message) {
  const [menu] = all(".message-menu", message); // A message that is still being sent has none.
  menu?.togglePopover();
  if (!menu?.matches(":popover-open")) return;
  for (const item of all("[data-until]", menu)) item.hidden = Number(item.dataset.until) * 1000 < serverTime();
  const button = one(".menu-button", message).getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const top = button.bottom + height + GAP > innerHeight ? button.top - height : button.bottom;
  const left = Math.min(message.matches(".mine") ? button.right - width : button.left, innerWidth - width - GAP);
  menu.style.setProperty("--top", `${Math.max(top, GAP)}px`);
  menu.style.setProperty("--left", `${Math.max(left, GAP)}px`);
  menu.querySelector("button")?.focus({ preventScroll: true });
}

/** @param {HTMLElement} message */
async function copy(message) {
  const text = one(".text", message);
  try {
    await navigator.clipboard.writeText(text.innerText);
    toast(root.dataset.copied ?? "");
  } catch {
    getSelection()?.selectAllChildren(text); // on plain HTTP there is no clipboard, so the reader copies it
  }
}
