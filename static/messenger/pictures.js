/** The open chat's pictures. */

/** @import { Chat } from "./chat.js" */
/** @import { Thread } from "./thread.js" */
import { tryAgain } from "../belfry/chat/pictures.js";
import { belfry } from "../site/page.js";
import { all, closest, one } from "./dom.js";
import { viewer } from "./overlays.js";
import { words } from "./words.js";

/** @param {Chat} chat @param {Thread} thread */
export function handlePictures({ root }, thread) {
  const pictures = () =>
    all(".picture", root)
      .filter((link) => link.checkVisibility())
      .map((link) => {
        const href = link.getAttribute("href") ?? "";
        return { id: href, name: one("img", link).getAttribute("alt") ?? "", link: () => href };
      });

  /** @param {unknown} image */
  function loadAgain(image) {
    if (!(image instanceof HTMLImageElement) || !image.closest(".picture")) return;
    tryAgain(belfry, image, () => image.setAttribute("src", image.getAttribute("src") ?? ""));
  }

  root.addEventListener("click", (event) => {
    const link = closest(event, ".picture");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    viewer.open(pictures(), link.getAttribute("href") ?? "", words);
  });
  thread.addEventListener("change", () => viewer.update(pictures));

  root.addEventListener("error", (event) => loadAgain(event.target), { capture: true });
  for (const image of root.querySelectorAll("img")) if (image.complete && !image.naturalWidth) loadAgain(image);
}
