export class BelfryError extends Error {
  name = "BelfryError";
  done = undefined;

  constructor(message, { status = null, code = "", fields = {}, retryAfter = null, ...options } = {}) {
    super(message, options);
    Object.assign(this, { status, code, fields, retryAfter });
  }

  get isTemporary() {
    return this.status === null || this.status === 408 || this.status === 429 || this.status >= 500;
  }
}

export const invalid = (message) => new BelfryError(message, { status: 400, code: "invalid" });
