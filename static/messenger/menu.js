/** A message's menu and buttons. Without this, they are links and a form that work too. */

/** @import { Chat } from "./chat.js" */
/** @import { Composer } from "./composer.js" */
/** @import { Thread } from "./thread.js" */
import { placeBy } from "../belfry/chat/popovers.js";
import { submit, toastFailure } from "../site/page.js";
import { serverTime } from "./chat.js";
import { copyText } from "./clipboard.js";
import { all, arrowKeys, closest, isTouch, one } from "./dom.js";
import { pickEmoji } from "./overlays.js";

/** @param {Chat} chat @param {Thread} thread @param {Composer | null} composer */
export function handleMenus({ root }, thread, composer) {
  const { scroller } = thread.view;
  /** @type {Record<string, (message: HTMLElement) => void>} */
  const actions = {
    reply: (message) => composer?.reply(message),
    edit: (message) => composer?.edit(message),
    copy: (message) => copyText(one(".text", message)),
    react: (message) => pickEmoji(one(".menu-button", message), (emoji) => react(message, emoji)),
  };
  const form = /** @type {HTMLFormElement} */ (one("#act", root));
  let menuWasOpen = false;

  /** @param {HTMLElement} message @param {string} emoji */
  function react(message, emoji) {
    const button = /** @type {HTMLButtonElement | null} */ (message.querySelector("[data-action=react]"));
    if (button) form.requestSubmit(Object.assign(button, { value: emoji }));
  }

  function lastInView() {
    const { bottom } = scroller.getBoundingClientRect();
    return all(".message", scroller).findLast((message) => message.getBoundingClientRect().top < bottom);
  }

  // The browser closes an open menu before the click, and that tap should do nothing else.
  scroller.addEventListener("pointerdown", () => (menuWasOpen = document.querySelector(":popover-open") !== null));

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
    if (quoted) thread.showMessage(quoted);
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

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = /** @type {HTMLElement} */ (event.submitter);
    const id = /** @type {HTMLElement} */ (button.closest(".message")).dataset.id ?? "";
    const { leadsTo } = button.dataset;
    await submit(form, button).then(() => leadsTo && location.assign(leadsTo), toastFailure);
    thread.refresh(id);
  });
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
  placeBy(menu, one(".menu-button", message), message.matches(".mine"));
  menu.querySelector("button")?.focus({ preventScroll: true });
}
