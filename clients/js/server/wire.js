// Turns a method's arguments into a request, and the response into its result.

import { createHash } from "node:crypto";
import { BelfryError, invalid } from "./errors.js";

const FITS_THE_HEADER = /^(?! )[ -~]{1,255}(?<! )$/;

/** Returns the key, or its digest if the header cannot carry it. The Python client does the same. */
export const asHeader = (key) => (FITS_THE_HEADER.test(key) ? key : createHash("sha256").update(key).digest("hex"));

/** An id never reaches beyond its own segment, where it would make this another call. URLs resolve even encoded dots. */
export function encodedId(id) {
  if (!["string", "number", "bigint"].includes(typeof id) || /^\.{0,2}$|\//.test(id)) {
    throw invalid(`"${id}" is not an id. An id is text or a number, has no /, and is not empty, . or ..`);
  }
  return encodeURIComponent(id).replaceAll("%3A", ":");
}

export function pathOf(operation, ids) {
  let place = 0;
  return operation.path.replaceAll("{}", () => encodedId(ids[place++]));
}

/** Returns the fields that are sent. */
export function given({ nullable = [], refusesMissing = [] }, fields) {
  const sent = Object.entries(fields).flatMap(([name, value]) => {
    if (value != null) return [[name, value]];
    return refusesMissing.includes(name) || (value === null && nullable.includes(name)) ? [[name, null]] : [];
  });
  return Object.fromEntries(sent);
}

/** Returns the query and the body. A field that the call does not have is sent too, so that the server refuses it. */
export function placed(operation, fields) {
  const [query, body] = [new URLSearchParams(), {}];
  for (const [name, value] of Object.entries(fields)) {
    if (operation.body && !operation.query?.includes(name)) body[name] = value;
    else for (const item of [value].flat()) query.append(name, item instanceof Date ? item.toISOString() : (item ?? ""));
  }
  const search = query.size ? `?${query}` : "";
  if (operation.body === "json") return { search, body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  if (!operation.body) return { search };
  const form = new FormData();
  for (const [name, value] of Object.entries(body)) form.append(name, value);
  return { search, body: form };
}

/** Returns what the answer says, or throws its error. */
export function resultOf(operation, url, { status, headers }, bytes) {
  const form = operation.answers[status];
  if (form === "bytes") return bytes;
  if (form === "none") return undefined;
  const answer = parsed(bytes);
  if (form && answer) return answer;
  const pause = headers.get("Retry-After") ?? "";
  const known = { status, retryAfter: /^\d+$/.test(pause) ? Number(pause) : null };
  const { code, message, fields } = answer?.error ?? {};
  if (code && message) throw new BelfryError(message, { ...known, code, fields });
  throw new BelfryError(`The answer from ${url} is not Belfry's. Check the URL and any proxy.`, { ...known, code: "unexpected_answer" });
}

function parsed(bytes) {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return null;
  }
}
