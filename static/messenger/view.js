/** Where the reader is in the thread, and how neighbouring messages are grouped. */

import { root } from "./chat.js";
import { nameDays } from "./days.js";
import { all, one } from "./dom.js";

const NEAR_BOTTOM = 80;

/** It is reversed: `scrollTop` is 0 at the bottom and negative above. */
export const scroller = one("#thread");

/** Messages that the script marks. The server's markup for a changed message does not know of these. */
export const marks = {
  "first-unread": root.querySelector(".first-unread"),
  target: root.querySelector(".target"),
};

export const nearBottom = () => scroller.scrollTop > -NEAR_BOTTOM;

export function toBottom() {
  scroller.scrollTop = 0;
}

/** @param {Element} message @param {number} share How far down the view its top should be, from 0 to 1. */
export function scrollTo(message, share) {
  const wanted = scroller.getBoundingClientRect().top + scroller.clientHeight * share;
  scroller.scrollTop += message.getBoundingClientRect().top - wanted;
}

/**
 * Changes the thread. What the reader is looking at stays where it is, unless the view is to follow the end.
 * @param {() => void} change @param {boolean} follow
 */
export function changing(change, follow) {
  const { top } = scroller.getBoundingClientRect();
  const bottomOf = (/** @type {Element} */ element) => element.getBoundingClientRect().bottom;
  // By its bottom, since its day and header come and go. The others stand in if the first is removed.
  const inView = follow ? [] : all(".message", scroller).filter((message) => bottomOf(message) > top);
  const anchors = inView.slice(0, 3).map((message) => ({ message, bottom: bottomOf(message) }));
  change();
  arrange();
  const anchor = anchors.find(({ message }) => message.isConnected);
  const drift = anchor ? bottomOf(anchor.message) - anchor.bottom : 0;
  if (follow) toBottom();
  else if (drift) scroller.scrollTop += drift;
}

function arrange() {
  /** @type {DOMStringMap | undefined} */
  let earlier;
  for (const message of all(".message", scroller)) {
    const { day, sender, at } = message.dataset;
    const continues = earlier?.sender === sender && Number(at) - Number(earlier?.at) <= Number(root.dataset.run);
    message.classList.toggle("starts-day", earlier?.day !== day);
    message.classList.toggle("starts-run", earlier?.day !== day || !continues);
    for (const [name, marked] of Object.entries(marks)) message.classList.toggle(name, message === marked);
    earlier = message.dataset;
  }
  nameDays();
}
