/** Selecting several rows of the inbox, and the keys that act on them or on the row with the focus. */

/** @param {HTMLFormElement} form */
export function enableSelection(form) {
  const all = /** @type {HTMLInputElement} */ (document.getElementById("select-all"));
  const boxes = () => [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name=selected]"))];
  /** @type {HTMLInputElement | null} */
  let lastClicked = null;

  function showCount() {
    const count = boxes().filter((box) => box.checked).length;
    all.checked = count > 0 && count >= Math.min(boxes().length, Number(all.dataset.most));
    all.indeterminate = count > 0 && !all.checked;
    document.getElementById("selected-count")?.replaceChildren(count ? String(count) : "");
  }

  /** @param {boolean} checked */
  function selectAll(checked) {
    boxes().forEach((box, at) => (box.checked = checked && at < Number(all.dataset.most)));
    showCount();
  }

  all.addEventListener("change", () => selectAll(all.checked));
  form.addEventListener("shown", showCount);

  form.addEventListener("click", ({ target, shiftKey }) => {
    if (!(target instanceof HTMLInputElement && target.name === "selected")) return;
    const ends = [lastClicked ?? target, target].map((box) => boxes().indexOf(box));
    if (shiftKey && ends[0] >= 0) {
      for (const box of boxes().slice(Math.min(...ends), Math.max(...ends))) box.checked = target.checked;
    }
    lastClicked = target;
    showCount();
  });

  document.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.altKey || event.ctrlKey || event.metaKey || event.repeat || target.closest("dialog, .menu[open]")) return;
    if (event.key === "Escape") return selectAll(false);
    const row = target.closest(".inbox-item");
    const scope = form.querySelector(".inbox-item :checked") ? form.querySelector(".inbox-bulk") : row;
    const isAllRead = scope !== row && !form.querySelector(".unread :checked");
    const control = {
      x: row?.querySelector("[name=selected]"),
      r: scope?.querySelector(isAllRead ? "[value=unread]" : "[value=read], [value=unread]"),
      e: scope?.querySelector("[value=archive]"),
      z: document.querySelector("#toasts [data-undo]"),
    }[event.key];
    if (control instanceof HTMLElement) control.click();
  });
}
