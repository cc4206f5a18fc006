// Shows a type as its form now has it, and puts each error at its field. Nothing is saved.

const PAUSE_MS = 400;

const panel = document.getElementById("preview");
const form = panel?.closest("form");
let timer = 0;
let latest = 0;

/** @param {HTMLElement} panel @param {HTMLFormElement} form @param {string} [test] */
async function refresh(panel, form, test = "") {
  const [shown, said] = [panel.querySelector("#shown"), panel.querySelector("#said")];
  if (!shown || !said) return;
  const turn = ++latest;
  const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  body.set("test", test);
  try {
    const answer = await (await fetch(panel.dataset.url ?? "", { method: "POST", body })).json();
    if (turn !== latest) return;
    if (answer.html) shown.innerHTML = answer.html;
    shown.classList.toggle("outdated", !answer.html);
    said.textContent = answer.message;
    showErrors(form, answer.errors);
  } catch {
    shown.classList.add("outdated");
    said.textContent = "There is no preview: the server does not answer, or you are logged out.";
  }
}

/** @param {HTMLFormElement} form @param {Record<string, string[]>} errors */
function showErrors(form, errors) {
  for (const list of form.querySelectorAll("[class*='field-'] .errorlist")) list.remove();
  for (const row of form.querySelectorAll(".errors")) row.classList.remove("errors");
  for (const [name, messages] of Object.entries(errors)) {
    const list = Object.assign(document.createElement("ul"), { className: "errorlist" });
    list.append(...messages.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
    const row = form.querySelector(`.field-${CSS.escape(name)}`);
    row?.classList.add("errors");
    row?.prepend(list);
  }
}

if (panel && form) {
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => refresh(panel, form), PAUSE_MS);
  });
  for (const button of panel.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      clearTimeout(timer);
      refresh(panel, form, button.value);
    });
  }
  // An empty form is not told of its missing fields before anyone has typed.
  if (new URL(panel.dataset.url ?? "", location.href).searchParams.get("key")) refresh(panel, form);
}

export {};
