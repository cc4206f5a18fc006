// One call, with its parts and its retries.

import { randomUUID } from "node:crypto";
import timers from "node:timers/promises";
import { BelfryError } from "./errors.js";
import { inTheWhole, joined, split } from "./parts.js";
import { asHeader, given, pathOf, placed, resultOf } from "./wire.js";

// These are in seconds.
const [FIRST_PAUSE, LONGEST_PAUSE, LONGEST_RETRY_AFTER] = [0.5, 8, 60];

export async function call(caller, operation, ids, fields, { idempotencyKey, signal } = {}) {
  const url = caller.url + pathOf(operation, ids);
  const key = operation.isIdempotent && (idempotencyKey || randomUUID());
  let [result, number] = [undefined, 0];
  for (const part of split(given(operation, fields), operation.split)) {
    const { search, body, headers } = placed(operation, part.fields);
    const keyed = key && { "Idempotency-Key": asHeader(number ? `${key}/${number}` : `${key}`) };
    const request = { method: operation.method, headers: { ...caller.headers, ...headers, ...keyed }, body, signal };
    try {
      result = joined(result, await withRetries(caller, signal, () => attempt(caller, operation, url, search, request)));
    } catch (error) {
      if (error instanceof BelfryError) Object.assign(error, { fields: inTheWhole(error.fields, part), done: result });
      throw error;
    }
    number += 1;
  }
  return result;
}

async function withRetries({ retries }, signal, attemptOnce) {
  for (let failures = 0; ; failures += 1) {
    try {
      return await attemptOnce();
    } catch (error) {
      if (!error?.isTemporary || failures >= retries || error.retryAfter > LONGEST_RETRY_AFTER) throw error;
      const backoff = Math.min(FIRST_PAUSE * 2 ** failures, LONGEST_PAUSE) * (0.5 + Math.random() / 2);
      await timers.setTimeout(1000 * ((error.retryAfter ?? 0) + backoff), undefined, { signal });
    }
  }
}

async function attempt({ fetch = globalThis.fetch, timeout }, operation, url, search, request) {
  const deadline = AbortSignal.timeout(timeout);
  const signal = request.signal ? AbortSignal.any([request.signal, deadline]) : deadline;
  let response, bytes;
  try {
    // A redirect would turn a POST into a GET. Next.js would keep an answer that is not marked `no-store`.
    response = await fetch(url + search, { ...request, signal, redirect: "manual", cache: "no-store" });
    bytes = new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    request.signal?.throwIfAborted();
    // Fetch reports a network's failure as a TypeError. Next.js throws others, to learn that a page is dynamic.
    if (!deadline.aborted && !(cause instanceof TypeError)) throw cause;
    const code = deadline.aborted ? "timeout" : "unreachable";
    throw new BelfryError(`Belfry did not answer at ${url}: ${cause.cause?.message || cause.message}`, { code, cause });
  }
  return resultOf(operation, url, response, bytes);
}
