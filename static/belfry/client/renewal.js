/** @import { Api } from "./api.js" */
/** @import { Belfry } from "./belfry.js" */
/** @import { BelfryError } from "./errors.js" */
/** @import { TIMING } from "./options.js" */
/** @import { Socket } from "./socket.js" */
/** @import { Timers } from "./timers.js" */
import { asError } from "./errors.js";

/** Gives an open socket a new token before the old one expires, and notices the end of a login that no socket would. */
export class Renewal {
  #client;
  #timing;
  #timers;
  #api;
  #socket;
  #onSignedOut;

  /**
   * @param {{client: Belfry, timing: typeof TIMING, timers: Timers, api: Api, socket: Socket}} parts
   * @param {{onSignedOut: (error: BelfryError) => void}} hooks
   */
  constructor({ client, timing, timers, api, socket }, { onSignedOut }) {
    this.#client = client;
    this.#timing = timing;
    this.#timers = timers;
    this.#api = api;
    this.#socket = socket;
    this.#onSignedOut = onSignedOut;
  }

  /** @param {number | null | undefined} seconds How long the credential lasts. */
  schedule(seconds) {
    if (!this.#api.renewable || seconds == null) return;
    const life = seconds * 1000;
    const { renewBefore, retry } = this.#timing;
    this.#timers.set("renew", Math.max(life - renewBefore, life / 2, retry), () => this.#renew());
  }

  /** For a tab on another tab's socket, which the server would not close at the end of this tab's login. */
  watch() {
    this.#timers.set("recheck", this.#timing.recheck, () => this.recheck());
  }

  async recheck() {
    const { link } = this.#socket;
    this.watch();
    const error = await this.#api.identify().then(() => null, asError);
    if (error && this.#socket.link === link && this.#api.endsLogin(error)) this.#onSignedOut(error);
  }

  /** While the tab was in the background, its user may have signed out in another, and someone else in. */
  async askWhoIsSignedIn() {
    if (!this.#api.renewable || this.#api.userId === null || this.#timers.has("asked")) return;
    this.#timers.set("asked", this.#timing.attempt, () => {});
    const error = await this.#api.refreshToken().then(() => null, asError);
    if (error && this.#api.endsLogin(error)) this.#onSignedOut(error);
  }

  async #renew() {
    this.#api.forgetToken();
    if (this.#client.state !== "connected") return;
    const { link } = this.#socket;
    try {
      const token = await this.#api.token();
      if (this.#socket.link === link) this.schedule((await this.#client.request("auth", { token })).expires_in);
    } catch (cause) {
      if (this.#socket.link !== link) return;
      const error = asError(cause);
      if (error.code === "signed_out" || error.code === "user_changed") this.#onSignedOut(error);
      else this.#timers.set("renew", this.#timing.attempt, () => this.#renew());
    }
  }
}
