/** Keeps a sheet as a reload would show it. Its `data-live` names the events that change it. */

/** @import { Pane } from "./pane.js" */
import { RequestRooms } from "../belfry/chat/request-rooms.js";
import { isLive } from "../belfry/jobs.js";
import { morph } from "../site/morph.js";
import { belfry, fetchHtml } from "../site/page.js";
import { all, one } from "./dom.js";

/** @param {HTMLElement} sheet @param {Pane} pane */
export function keepCurrent(sheet, pane) {
  const jobs = pane.jobs(250);
  const { live, chat } = sheet.dataset;
  const address = location.href;
  const requestRooms = new RequestRooms();

  async function load() {
    const page = await fetchHtml(address).catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (pane.signal.aborted) return;
    const title = /** @type {HTMLInputElement | null} */ (sheet.querySelector("#title"));
    const freshTitle = page?.querySelector("#title")?.getAttribute("value");
    // Morphing leaves a field alone, which is right only once the reader has typed in it.
    if (title && typeof freshTitle === "string") title.defaultValue = freshTitle;
    if (page) morph(sheet, one("[data-live]", page));
    else sheet.replaceChildren();
    sheet.hidden = !page;
    for (const notice of all("#gone", pane.element)) notice.hidden = Boolean(page);
    const requests = all("[data-room]", sheet).map(({ dataset }) => ({ room: dataset.room ?? "", seq: Number(dataset.seq) }));
    requestRooms.follow(belfry, requests);
  }

  const reload = () => jobs.add(load);

  pane.on(`${live} chat:added chat:removed`, (data) => (!chat || data.chat_id === chat) && reload());
  pane.on("block:changed room:reset", reload);
  pane.onLive(reload);
  pane.onClose(() => requestRooms.follow(belfry, []));
  // An event may have passed while the sheet was on its way.
  if (isLive(belfry)) reload();
}
