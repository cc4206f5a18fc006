/** @import { Api } from "./api.js" */
/** @import { Belfry } from "./belfry.js" */
/** @import { BelfryError } from "./errors.js" */
/** @import { TIMING } from "./options.js" */
/** @import { Socket } from "./socket.js" */
/** @import { Timers } from "./timers.js" */
import { asError } from "./errors.js";

/** Gives an open socket a new token before the old one expires. */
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
      if (error.code === "signed_out") this.#onSignedOut(error);
      else this.#timers.set("renew", this.#timing.attempt, () => this.#renew());
    }
  }
}
