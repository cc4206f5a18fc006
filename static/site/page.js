/** Loaded by every page. Other modules import the page's one client, and the helpers, from here. */

import { Belfry } from "../belfry/client.js";
import { root } from "./addresses.js";
import "./confirm.js";
import { showConnection } from "./connection.js";
import { followLogin } from "./logout.js";
import "./menus.js";
import "./repeats.js";
import "./times.js";

export { fetchHtml, submit } from "./requests.js";
export { announce, toast, toastFailure } from "./toasts.js";

/** Empty for a visitor, whose client never connects. */
export const userId = document.body.dataset.user ?? "";

export const belfry = new Belfry({ url: root.href, userId: userId || undefined, device: device(), platform: platform() });

if (userId) {
  showConnection(belfry);
  followLogin(() => {
    belfry.close();
    belfry.connect();
  });
  // By then the page's other modules have subscribed, and their rooms are joined with the first frame.
  document.addEventListener("DOMContentLoaded", () => belfry.connect());
  addEventListener("pagehide", () => belfry.close());
  addEventListener("pageshow", (event) => event.persisted && belfry.connect());
}

function device() {
  if (!matchMedia("(pointer: coarse)").matches) return "desktop";
  return Math.min(screen.width, screen.height) < 600 ? "mobile" : "tablet";
}

/** Such as "Firefox, Linux". Browsers claim each other's names, so the most specific is tried first. */
function platform() {
  const browsers = { "Edg/": "Edge", "OPR/": "Opera", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" };
  const systems = { Android: "Android", "like Mac": "iOS", Mac: "macOS", Windows: "Windows", Linux: "Linux" };
  return [browsers, systems]
    .flatMap((names) => Object.entries(names).find(([mark]) => navigator.userAgent.includes(mark))?.[1] ?? [])
    .join(", ");
}
