/** Makes the boxes of a category's types follow the category's own, and marks it where they differ. */

const sections = [...document.querySelectorAll(".matrix .category")];

for (const section of sections) {
  for (const box of /** @type {NodeListOf<HTMLInputElement>} */ (section.querySelectorAll("tr:first-child input"))) {
    const column = CSS.escape(box.name.split("@")[0]);
    const members = /** @type {HTMLInputElement[]} */ ([...section.querySelectorAll(`input[name^="${column}:"]:enabled`)]);
    const mark = () => (box.indeterminate = members.some((member) => member.checked !== box.checked));
    box.addEventListener("change", () => members.forEach((member) => (member.checked = box.checked)));
    section.addEventListener("change", mark);
    mark();
  }
}

sections[0]?.closest("form")?.append(Object.assign(document.createElement("input"), { type: "hidden", name: "followed", value: "yes" }));
