import { toast } from "../site/page.js";
import { words } from "./words.js";

/** @param {HTMLElement} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text.innerText);
    toast(words.copied);
  } catch {
    getSelection()?.selectAllChildren(text); // on plain HTTP there is no clipboard, so the reader copies it
  }
}
