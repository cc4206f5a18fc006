/** Says when the page is not live. `<body data-connection>` always has the client's state. */

import { leaveIfLoggedOut } from "./logout.js";
import { reserveRoom } from "./reserve.js";

const BLIP = 3000;

/** @param {import("../belfry/client.js").Belfry} belfry */
export function showConnection(belfry) {
  const banner = /** @type {HTMLElement} */ (document.getElementById("connection"));
  let waiting = 0;
  reserveRoom(banner, "--banner-height");

  /** @param {string} state */
  function show(state) {
    for (const line of banner.querySelectorAll("p")) line.hidden = line.dataset.state !== state;
  }

  belfry.on("state", (state) => {
    document.body.dataset.connection = state;
    if (state === "unauthorized") leaveIfLoggedOut();
    if (state === "connecting" || state === "reconnecting") {
      if (!banner.querySelector("[data-state=reconnecting]:not([hidden])")) show("");
      waiting ||= setTimeout(show, BLIP, "reconnecting");
    } else {
      clearTimeout(waiting);
      waiting = 0;
      show(state);
    }
  });
}
