/** This tab connects only after its page was rendered, so the list is fetched again to include it. */

import { belfry, fetchHtml, toastFailure } from "./page.js";

belfry.on("connected", async ({ connection_id: own }) => {
  try {
    const list = (await fetchHtml(`?own=${encodeURIComponent(own)}`)).getElementById("connections");
    if (list) document.getElementById("connections")?.replaceWith(list);
  } catch (error) {
    toastFailure(error);
  }
});
