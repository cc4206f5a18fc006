/** @import { Api } from "./api.js" */
/** @import { Belfry } from "./belfry.js" */
/** @import { Frame } from "./emitter.js" */
/** @import { TIMING } from "./options.js" */
/** @import { Cursors } from "./room.js" */
/** @import { Timers } from "./timers.js" */
import { asError, BelfryError, failure } from "./errors.js";
import { byteLength, parse } from "./json.js";

/** @typedef {{socket?: WebSocket, cursors: Cursors, heard: boolean, opening: Frame[] | null}} Link */

const CLOSING = 2; // a WebSocket's `readyState`
const FRAME_BYTES = 64 * 1024;
const WAKE_PING_GAP = 1000; // a flapping network must not use up the pings that five devices share

/** One WebSocket at a time: its opening, its commands and its heartbeat. It never reconnects by itself. */
export class Socket {
  /** @type {Link | null} The socket, open or being tried. Compare it after a wait, since it may be a new one. */
  link = null;

  #client;
  #url;
  #timing;
  #timers;
  #api;
  #hooks;
  /** @type {Map<string, {resolve: (data: any) => void, reject: (error: BelfryError) => void}>} */
  #requests = new Map();
  #lastId = 0;
  #heartbeat = { interval: 25_000, timeout: 5000 };
  #pingedAt = -Infinity;

  /**
   * @param {{client: Belfry, url: string, timing: typeof TIMING, timers: Timers, api: Api}} parts
   * @param {object} hooks
   * @param {() => {cursors: Cursors}} hooks.authData What `auth` carries besides the token.
   * @param {(frame: Frame, link: Link) => void} hooks.onConnected
   * @param {(frame: Frame) => void} hooks.onOpened Called with `connected` again, after its opening frames.
   * @param {(frame: Frame) => void} hooks.onFrame
   * @param {(error: BelfryError) => void} hooks.onError Hears of an error that answers no command.
   * @param {(error: BelfryError) => void} hooks.onLost Must call `hangUp`.
   */
  constructor({ client, url, timing, timers, api }, hooks) {
    this.#client = client;
    this.#url = `ws${url.slice(4)}/ws`;
    this.#timing = timing;
    this.#timers = timers;
    this.#api = api;
    this.#hooks = hooks;
  }

  /** @param {() => Promise<((url: string) => any) | null>} choose Gives what makes a WebSocket or its like, or null for no link. */
  async open(choose) {
    /** @type {Link} */
    const link = (this.link = { cursors: {}, heard: false, opening: [] });
    const lost = (/** @type {BelfryError} */ error) => this.link === link && this.#hooks.onLost(error);
    this.#expectOpening();
    try {
      const token = await this.#api.token();
      const dial = this.link === link && (await choose());
      if (this.link !== link) return;
      if (!dial) return this.hangUp();
      const socket = (link.socket = /** @type {WebSocket} */ (dial(this.#url)));
      socket.onopen = () => {
        if (this.link !== link) return;
        const data = { token, ...this.#hooks.authData() };
        link.cursors = data.cursors;
        socket.send(JSON.stringify({ event: "auth", data }));
      };
      socket.onmessage = ({ data }) => {
        if (this.link !== link) return;
        const frame = parse(data);
        if (typeof frame?.event !== "string") return void lost(failure("bad_frame", "The server sent no frame."));
        link.heard = true;
        this.#receive(frame, link);
        if (this.link === link && this.#client.state === "connected") this.#expectLife();
      };
      // Some implementations report a failed handshake by `error` alone. A close code, if any, follows at once.
      socket.onerror = () => setTimeout(() => lost(failure("connection_lost", "The socket failed.")));
      socket.onclose = ({ code }) =>
        lost(new BelfryError({ code: "connection_lost", message: `The socket closed (${code}).`, close_code: code }));
    } catch (error) {
      lost(asError(error));
    }
  }

  hangUp() {
    const socket = this.link?.socket;
    this.link = null;
    this.#timers.cancel("silence", "probe", "wake");
    socket?.close();
    const error = failure("connection_lost", "The socket closed before the answer came.");
    for (const request of this.#requests.values()) request.reject(error);
  }

  /** @param {Frame} frame */
  write(frame) {
    const text = JSON.stringify(frame);
    if (text.length > FRAME_BYTES / 3 && byteLength(text) > FRAME_BYTES) {
      throw new BelfryError({ status: 413, code: "frame_too_large", message: "A frame holds at most 64 KB." });
    }
    // A socket that is closing would drop the frame too, with an error in the page's console.
    const socket = this.link?.socket;
    if (socket && !(socket.readyState >= CLOSING)) socket.send(text);
  }

  /** @param {string} event @param {object} data @returns {Promise<any>} */
  request(event, data) {
    const id = String(++this.#lastId);
    this.write({ event, data, id });
    return new Promise((resolve, reject) => {
      this.#requests.set(id, { resolve, reject });
      this.#timers.set(id, this.#timing.request, () => reject(failure("timeout", `No answer to ${event} in time.`)));
    }).finally(() => {
      this.#requests.delete(id);
      this.#timers.cancel(id);
    });
  }

  probeSoon() {
    this.#timers.set("wake", Math.max(this.#pingedAt + WAKE_PING_GAP - Date.now(), 0), () => this.#probe());
  }

  /** @param {Frame} frame @param {Link} link */
  #receive(frame, link) {
    const { event, data } = frame;
    if (event === "ping") return this.write({ event: "pong", data: {} });
    if (event === "pong") return;
    if (event !== "ok" && event !== "error") {
      return link.opening ? this.#gather(frame, link, link.opening) : this.#hooks.onFrame(frame);
    }
    const request = this.#requests.get(frame.id ?? "");
    if (event === "ok") return request?.resolve(data);
    const error = new BelfryError(data);
    request?.reject(error);
    if (error.closeCode) this.#hooks.onLost(error);
    else if (!frame.id) this.#hooks.onError(error);
  }

  /**
   * Takes in `connected` and its opening frames all together or not at all. No cursor brings those frames
   * again, and `notifications:pending` comes only to a client that has no cursor yet.
   * @param {Frame} frame @param {Link} link @param {Frame[]} opening
   */
  #gather(frame, link, opening) {
    if (opening.length === 0 && frame.event !== "connected") return;
    opening.push(frame);
    const [connected] = opening;
    if (opening.length <= (connected.data.opening_frames ?? 0)) return this.#expectOpening();
    link.opening = null;
    this.#heartbeat = { interval: connected.data.ping_interval * 1000, timeout: connected.data.ping_timeout * 1000 };
    this.#hooks.onConnected(connected, link);
    for (const next of opening.slice(1)) if (this.link === link) this.#hooks.onFrame(next);
    if (this.link === link) this.#hooks.onOpened(connected);
  }

  #expectOpening() {
    const late = () => this.#hooks.onLost(failure("timeout", "Connecting took too long."));
    this.#timers.set("silence", this.#timing.attempt, late);
  }

  #expectLife() {
    this.#timers.cancel("probe");
    this.#timers.set("silence", this.#heartbeat.interval + this.#heartbeat.timeout, () => this.#probe());
  }

  /** Asks before giving up on a quiet link: a sleeping tab's timers fire late, and prove nothing. */
  #probe() {
    if (this.#timers.has("probe")) return;
    this.#client.send("ping");
    this.#pingedAt = Date.now();
    const silent = () => this.#hooks.onLost(failure("timeout", "The server went silent."));
    this.#timers.set("probe", this.#heartbeat.timeout, silent);
  }
}
