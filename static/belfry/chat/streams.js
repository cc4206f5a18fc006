/**
 * The text so far of messages that are still being written. Deltas are not stored, so some may never arrive: each
 * is placed by its offset, and whatever is missing comes from the message itself. A poll or a new connection
 * brings all the text as one delta. Only the server formats text, so the message is also fetched when a line has marks.
 */

/** @import { Belfry } from "../client.js" */
import { make } from "../elements/dom.js";
import { Jobs } from "../jobs.js";

const BETWEEN_FETCHES = 250;
// A longer text costs the server more to format, so it is asked less often.
const [BETWEEN_FORMATTINGS, MORE_FOR_EACH_CHARACTER] = [1000, 0.1];
const MARKS = /[*_~`|]|\]\(|:\/\/|\n\s*(?:[#>-]|\d+[.)] )/;
const CLOSING_TAGS = /(?:\n?<\/(?:p|h\d|li|[ou]l|blockquote|t\w+|pre|code(?=><\/pre))>)*$/;

/** @typedef {{offset: number, text: string}} Delta Its offset counts code points. */
/** @typedef {{content: string, html: string}} Formatted */

/**
 * @typedef {object} Stream
 * @property {string} text
 * @property {number} length In code points.
 * @property {Delta[]} early Those that wait for a gap to be filled.
 * @property {Formatted} formatted The start of the text, as the server last gave it.
 * @property {Formatted} shown
 * @property {() => Promise<void>} fetch
 * @property {ReturnType<typeof setTimeout>} [timer] It is set while a fetch for formatting is planned.
 */

export class Streams {
  /** @type {Map<string, Stream>} */
  #open = new Map();
  #client;
  #jobs;
  #onText;

  /** @param {Belfry} client @param {() => void} onText @param {AbortSignal} signal */
  constructor(client, onText, signal) {
    this.#client = client;
    this.#onText = onText;
    this.#jobs = new Jobs(client, BETWEEN_FETCHES, signal);
    const stop = client.on("message:delta", (delta) => this.#heard(delta.message_id, delta));
    signal.addEventListener("abort", () => {
      this.#open.clear();
      stop();
    });
  }

  /** Follows these messages, and no others. @param {({id: string} & Formatted)[]} messages */
  follow(messages) {
    const earlier = this.#open;
    this.#open = new Map(messages.map(({ id, content, html }) => [id, earlier.get(id) ?? this.#begin(id, { content, html })]));
  }

  /** @param {string} id */
  textOf(id) {
    return this.#open.get(id)?.shown;
  }

  /** @param {string} id @param {Formatted} start @returns {Stream} */
  #begin(id, start) {
    const fetch = async () => {
      if (!this.#open.has(id)) return;
      const { content, html } = await this.#client.api("GET", `/messages/${id}`);
      this.#heard(id, { offset: 0, text: content }, { content, html });
    };
    // Deltas may have passed since the server read that text.
    this.#jobs.add(fetch);
    return { text: start.content, length: [...start.content].length, early: [], formatted: start, shown: start, fetch };
  }

  /** @param {string} id @param {Delta} delta @param {Formatted} [formatted] */
  #heard(id, delta, formatted) {
    const stream = this.#open.get(id);
    if (!stream) return;
    if (formatted && formatted.content.length > stream.formatted.content.length) stream.formatted = formatted;
    const deltas = [...stream.early, delta].sort((a, b) => a.offset - b.offset);
    while (deltas.length && deltas[0].offset <= stream.length) {
      const { offset, text } = /** @type {Delta} */ (deltas.shift());
      const added = [...text].slice(stream.length - offset);
      stream.text += added.join("");
      stream.length += added.length;
    }
    stream.early = deltas;
    if (deltas.length) this.#jobs.add(stream.fetch);
    if (MARKS.test(stream.text.slice(Math.max(stream.formatted.content.length - 1, 0)))) this.#formatSoon(stream);
    const [earlier, html] = [stream.shown, htmlOf(stream)];
    stream.shown = { content: stream.text, html };
    if (html !== earlier.html || stream.text !== earlier.content) this.#onText();
  }

  /** @param {Stream} stream */
  #formatSoon(stream) {
    if (stream.text === stream.formatted.content) return;
    stream.timer ??= setTimeout(() => {
      stream.timer = undefined;
      this.#jobs.add(stream.fetch);
    }, BETWEEN_FORMATTINGS + stream.length * MORE_FOR_EACH_CHARACTER);
  }
}

/** The HTML of what the server has formatted, and after it the rest as plain text. @param {Stream} stream */
function htmlOf({ text, formatted }) {
  const rest = text.slice(formatted.content.trimEnd().length).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const [endOfLine, ...lines] = formatted.html ? rest.split("\n") : ["", ...rest.split("\n")];
  const closing = formatted.html.search(CLOSING_TAGS);
  const below = lines.map((line) => line.replace(/^ +/, (indent) => "\u00a0".repeat(indent.length))).join("\n").trim();
  const paragraph = below && `<p>${below.replaceAll("\n", "<br>\n")}</p>`;
  return formatted.html.slice(0, closing) + endOfLine + formatted.html.slice(closing) + paragraph;
}

/** Changes only what differs, so that the reader's selection stays. @param {Element} element @param {string} html */
export const growTo = (element, html) => grow(element, make("template", { innerHTML: html }).content);

/** @param {Node} old @param {Node} fresh */
function grow(old, fresh) {
  const [olds, children] = [[...old.childNodes], [...fresh.childNodes]];
  children.forEach((child, index) => {
    const node = olds[index];
    if (!node) old.appendChild(child);
    else if (node.isEqualNode(child)) return;
    else if (node instanceof Text && child instanceof Text && child.data.startsWith(node.data)) node.appendData(child.data.slice(node.length));
    else if (node.cloneNode().isEqualNode(child.cloneNode())) grow(node, child);
    else node.replaceWith(child);
  });
  for (const node of olds.slice(children.length)) node.remove();
}
