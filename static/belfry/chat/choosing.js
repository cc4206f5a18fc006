/**
 * Hears of the files that the user gives a chat: by the button, by pasting or by dropping.
 * @param {{input: HTMLInputElement, field: HTMLElement, area: HTMLElement}} parts @param {(files: File[]) => void} listener
 */
export function onFiles({ input, field, area }, listener) {
  input.addEventListener("change", () => {
    listener([...(input.files ?? [])]);
    input.value = "";
  });
  field.addEventListener("paste", (event) => {
    // Office programs put a picture of the text beside the text.
    if (!event.clipboardData?.files.length || event.clipboardData.getData("text/plain")) return;
    event.preventDefault();
    listener([...event.clipboardData.files]);
  });
  area.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  area.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    listener([...event.dataTransfer.files]);
  });
}
