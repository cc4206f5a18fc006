/** The files chosen for the next message: by the button, by pasting or by dropping. */

import { root } from "./chat.js";
import { copyOf, naming, one } from "./dom.js";

export class ChosenFiles {
  /** @type {Map<File, HTMLElement>} */
  #chips = new Map();
  #form;
  #complain;

  /** @param {HTMLElement} form @param {(problem: string) => void} complain */
  constructor(form, complain) {
    this.#form = form;
    this.#complain = complain;
    const input = /** @type {HTMLInputElement | null} */ (form.querySelector("[type=file]"));
    if (!input) return;
    input.addEventListener("change", () => {
      this.#add(input.files);
      input.value = "";
    });
    form.addEventListener("paste", (event) => {
      // Office programs put a picture of the text beside the text.
      if (!event.clipboardData?.files.length || event.clipboardData.getData("text/plain")) return;
      event.preventDefault();
      this.#add(event.clipboardData.files);
    });
    root.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    root.addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.#add(event.dataTransfer.files);
    });
  }

  get count() {
    return this.#chips.size;
  }

  /** Gives the files, and empties the list. */
  take() {
    const files = [...this.#chips.keys()];
    for (const file of files) this.#remove(file);
    return files;
  }

  /** @param {FileList | null} files */
  #add(files) {
    const { maxFiles, maxBytes, tooMany, tooLarge, emptyFile } = this.#form.dataset;
    const problems = new Set();
    for (const file of files ?? []) {
      if (this.count >= Number(maxFiles)) problems.add(tooMany);
      else if (file.size > Number(maxBytes)) problems.add(naming(tooLarge, file.name));
      else if (!file.size) problems.add(naming(emptyFile, file.name));
      else this.#show(file);
    }
    this.#complain([...problems].join(" "));
    one("textarea", this.#form).focus();
  }

  /** @param {File} file */
  #show(file) {
    const chip = copyOf(one("#chosen-file"));
    const button = one("button", chip);
    one("bdi", chip).textContent = file.name;
    button.setAttribute("aria-label", naming(button.getAttribute("aria-label") ?? "", file.name));
    button.addEventListener("click", () => {
      this.#remove(file);
      one("textarea", this.#form).focus();
    });
    this.#chips.set(file, chip);
    one(".chosen-files", this.#form).append(chip);
  }

  /** @param {File} file */
  #remove(file) {
    this.#chips.get(file)?.remove();
    this.#chips.delete(file);
  }
}
