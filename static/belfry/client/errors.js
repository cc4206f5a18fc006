/** A refusal by the server, or a failure to reach it (then `status` is 0). */
export class BelfryError extends Error {
  /**
   * @param {{code: string, message: string, status?: number, retry_after?: number, close_code?: number,
   *   fields?: Record<string, any>}} data
   * @param {unknown} [cause]
   */
  constructor(data, cause) {
    super(data.message, { cause });
    this.name = "BelfryError";
    this.code = data.code;
    this.status = data.status ?? 0;
    /** Seconds to wait before trying again. */
    this.retryAfter = data.retry_after;
    this.closeCode = data.close_code;
    this.fields = data.fields;
  }

  /** Whether the same call may succeed later. */
  get retryable() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** @param {string} code @param {string} message @param {unknown} [cause] */
export function failure(code, message, cause) {
  return new BelfryError({ code, message }, cause);
}

/** @param {unknown} cause */
export function asError(cause) {
  return cause instanceof BelfryError ? cause : failure("network", String(cause), cause);
}
