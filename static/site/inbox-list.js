/**
 * A list of notifications that stays equal to a reload. An event only says that something changed: the server
 * renders the rows again, so grouping, filters and wording have one home.
 */

import { belfry, fetchHtml, submit, toast, toastFailure, userId } from "./page.js";

const CHANGES = ["notification", "notification:updated", "notifications:read", "notifications:removed"];
const STEPS = /** @type {Record<string, number>} */ ({ ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 });
const BETWEEN_REFRESHES = 250;
const AFTER_FAILURE = 5000;
const MOST_ROWS_A_REQUEST = 100;

/** @param {ParentNode} root @param {string} selector */
const one = (root, selector) => /** @type {HTMLElement | null} */ (root.querySelector(selector));
/** @param {ParentNode} root */
export const rowsIn = (root) => [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".inbox-item"))];
/** The rows and the headings of their days. @param {ParentNode} root */
const entriesIn = (root) => [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-key]"))];
/** @param {ParentNode} root */
const nextIn = (root) => one(root, "[rel=next]")?.getAttribute("href");
/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class InboxList {
  #form;
  #list;
  #isShown;
  #stale;
  #wantsMore = false;
  #working = false;
  #leastRows = 0;
  #whileLoading;
  #nearEnd = new IntersectionObserver((seen) => this.#loadMoreIf(seen), { rootMargin: "600px" });

  /**
   * @param {HTMLFormElement} form
   * @param {() => boolean} isShown a list that nobody sees is not fetched
   */
  constructor(form, isShown = () => true) {
    this.#form = form;
    this.#list = /** @type {HTMLElement} */ (one(form, "[data-list]"));
    this.#isShown = () => !document.hidden && isShown();
    this.#stale = !this.#list.dataset.seq;
    this.#whileLoading = this.#stale ? this.#list.cloneNode(true) : null;
    this.#watchEnd();

    for (const event of CHANGES) belfry.on(event, (_, frame) => this.#heardOf(frame.seq));
    belfry.on("room:reset", (_, frame) => frame.room === `user:${userId}` && this.refresh());
    // Covers what happened between rendering the page and joining the room.
    belfry.on("state", () => this.#heardOf(belfry.cursors[`user:${userId}`]));
    document.addEventListener("visibilitychange", () => this.catchUp());
    form.addEventListener("submit", (event) => this.#act(event));
    form.addEventListener("click", (event) => this.#readInPlace(event));
  }

  refresh() {
    this.#stale = true;
    // A closed list would show its old rows on opening, and the reader may have lost access to them.
    if (this.#whileLoading && !this.#isShown()) this.#list.replaceChildren(...this.#whileLoading.cloneNode(true).childNodes);
    this.catchUp();
  }

  /** Makes the list at least this long. The form gets the event `shown` after each change. @param {number} rows */
  growTo(rows) {
    this.#leastRows = rows;
    this.refresh();
  }

  /** One request at a time, so that an older answer never overwrites a newer one. */
  async catchUp() {
    if (this.#working) return;
    this.#working = true;
    while ((this.#stale || this.#wantsMore) && this.#isShown() && belfry.state !== "unauthorized") {
      try {
        await (this.#stale ? this.#reload() : this.#extend());
        await pause(BETWEEN_REFRESHES);
      } catch {
        this.#stale = true;
        await pause(AFTER_FAILURE);
      }
    }
    this.#working = false;
  }

  /** Arrow keys, J, K, Home and End move between the rows. @param {KeyboardEvent} event */
  move(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const target = /** @type {Element} */ (event.target);
    const rows = rowsIn(this.#list);
    const at = rows.findIndex((row) => row.contains(target));
    const menu = at < 0 ? null : target.closest(".inbox-item .menu[open]");
    const stops = menu ? [...menu.querySelectorAll("button")] : rows.map((row) => one(row, ".inbox-link"));
    const from = menu ? stops.findIndex((stop) => stop === target) : at;
    const step = STEPS[event.key];
    if (from < 0 && step !== 1) return;
    const to = step ? from + step : { Home: 0, End: stops.length - 1 }[event.key];
    if (to === undefined || !stops[to]) return;
    event.preventDefault();
    stops[to].focus();
  }

  /** @param {number | null | undefined} seq */
  #heardOf(seq) {
    if ((seq ?? 0) > Number(this.#list.dataset.seq ?? -1)) this.refresh();
  }

  /** Fetches as many rows as are shown, so that the reader keeps their place. */
  async #reload() {
    this.#stale = false;
    const wanted = Math.max(rowsIn(this.#list).length, this.#leastRows);
    const pages = [];
    const rows = [];
    let address = this.#form.dataset.source;
    do {
      const url = new URL(address ?? "", location.href);
      url.searchParams.set("rows", String(Math.min(wanted - rows.length, MOST_ROWS_A_REQUEST)));
      const page = await fetchHtml(url);
      pages.push(page);
      rows.push(...rowsIn(page));
      address = nextIn(page) ?? undefined;
    } while (address && rows.length < wanted);

    const seq = one(pages[0], "[data-list]")?.dataset.seq ?? "";
    this.#list.dataset.seq = seq;
    one(this.#form, "[name=up_to_seq]")?.setAttribute("value", seq);
    for (const count of pages[0].querySelectorAll("data")) {
      one(this.#form, `[data-count=${count.dataset.countOf}]`)?.replaceChildren(count.value);
    }
    this.#show(pages.flatMap(entriesIn), pages[pages.length - 1]);
    this.#form.dispatchEvent(new Event("shown"));
  }

  async #extend() {
    this.#wantsMore = false;
    const address = nextIn(this.#list);
    if (!address) return;
    const page = await fetchHtml(address);
    this.#show([...entriesIn(this.#list), ...entriesIn(page)], page);
    this.#form.dispatchEvent(new Event("shown"));
  }

  /**
   * Leaves unchanged rows alone, and keeps the focus on its row or the one that takes its place.
   * @param {HTMLElement[]} fresh @param {DocumentFragment} lastPage
   */
  #show(fresh, lastPage) {
    const list = /** @type {HTMLElement} */ (one(this.#list, "ul"));
    const before = rowsIn(list);
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const focusedAt = before.findIndex((row) => row.contains(focused));
    const old = new Map(entriesIn(list).map((row) => [row.dataset.key, row]));
    const rows = new Map();
    for (const row of fresh) {
      const kept = old.get(row.dataset.key);
      const unchanged = kept?.dataset.version === row.dataset.version;
      if (kept && one(kept, ".menu[open]")) one(row, ".menu")?.setAttribute("open", "");
      if (kept && one(kept, ":checked")) one(row, "[name=selected]")?.setAttribute("checked", "");
      if (!rows.has(row.dataset.key)) rows.set(row.dataset.key, unchanged ? kept : row);
    }
    for (const row of old.values()) if (rows.get(row.dataset.key) !== row) row.remove();
    [...rows.values()].forEach((row, at) => list.children[at] === row || list.insertBefore(row, list.children[at]));
    one(this.#list, "[data-end]")?.replaceWith(one(lastPage, "[data-end]") ?? "");
    this.#watchEnd();

    if (focusedAt < 0 || document.activeElement === focused) return;
    const heir = rows.get(before[focusedAt].dataset.key) ?? rowsIn(list)[focusedAt] ?? list.lastElementChild;
    const control = heir && one(heir, `[data-control=${focused.dataset.control ?? "open"}]`);
    const outside = this.#form.closest("details")?.querySelector("summary") ?? one(document, "main");
    (control ?? outside)?.focus({ preventScroll: true });
  }

  #watchEnd() {
    this.#nearEnd.disconnect();
    const more = one(this.#list, "[rel=next]");
    if (more) this.#nearEnd.observe(more);
  }

  /** @param {IntersectionObserverEntry[]} seen */
  #loadMoreIf(seen) {
    this.#wantsMore = seen.some((entry) => entry.isIntersecting);
    this.catchUp();
  }

  /** @param {SubmitEvent} event */
  #act(event) {
    event.preventDefault();
    const menu = event.submitter?.closest(".inbox-item .menu");
    if (menu?.hasAttribute("open")) menu.querySelector("summary")?.focus();
    menu?.removeAttribute("open");
    // An action that changes no count, such as deleting a held row, has no event.
    submit(this.#form, event.submitter).then((answer) => {
      this.#tell(answer);
      const link = event.submitter?.dataset.then;
      if (link) location.assign(link);
      this.refresh();
    }, toastFailure);
  }

  /** Shows what an action did. Only the latest one can be undone. @param {DocumentFragment} answer */
  #tell(answer) {
    const note = one(answer, "p")?.textContent;
    if (!note) return;
    one(document, "#toasts [data-undo]")?.closest(".toast")?.remove();
    const shown = toast(note);
    const undo = /** @type {HTMLButtonElement | null} */ (one(answer, "[data-undo]"));
    if (!undo) return;
    shown.firstElementChild?.after(undo);
    undo.addEventListener("click", () => {
      const body = new FormData(this.#form);
      body.set("undo", undo.value);
      shown.remove();
      fetchHtml(undo.dataset.undo ?? "", { method: "POST", body }).then(() => this.refresh(), toastFailure);
    });
  }

  /** @param {MouseEvent} event */
  #readInPlace(event) {
    const row = /** @type {Element} */ (event.target).closest("[data-leads-nowhere]")?.closest("li");
    if (!row) return;
    event.preventDefault();
    one(row, "[name=action][value=read]")?.click();
  }
}
