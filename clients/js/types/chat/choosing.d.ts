/**
 * Hears of the files that the user gives a chat: by the button, by pasting or by dropping.
 * @param {{input: HTMLInputElement, field: HTMLElement, area: HTMLElement}} parts @param {(files: File[]) => void} listener
 */
export function onFiles({ input, field, area }: {
    input: HTMLInputElement;
    field: HTMLElement;
    area: HTMLElement;
}, listener: (files: File[]) => void): void;
