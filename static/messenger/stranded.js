/** Messages that were not sent because their writer is no longer in the chat. They stay above the list until discarded. */

import { isStranded } from "../belfry/chat/outbox.js";
import { copyText } from "./clipboard.js";
import { copyOf, one } from "./dom.js";
import { discard, letters, outbox } from "./outbox.js";

const section = one("#stranded");
let drawn = "";

function draw() {
  const stranded = letters().filter(isStranded);
  const ids = stranded.map(({ id }) => id).join();
  if (ids === drawn) return;
  drawn = ids;
  section.hidden = !stranded.length;
  one("ul", section).replaceChildren(...stranded.map(rowFor));
}

/** @param {import("./outbox.js").Letter} letter */
function rowFor(letter) {
  const row = copyOf(one("template", section));
  const text = one(".user-text", row);
  text.textContent = [letter.content, ...letter.files.map(({ name }) => name)].filter(Boolean).join("\n");
  one("[data-action=copy]", row).onclick = () => copyText(text);
  one("[data-action=discard]", row).onclick = () => discard(letter);
  return row;
}

outbox.addEventListener("change", draw);
draw();
