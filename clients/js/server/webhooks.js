// Checks a signature of the Standard Webhooks scheme.

import { createHmac, timingSafeEqual } from "node:crypto";
import { BelfryError } from "./errors.js";

const TOLERANCE_SECONDS = 5 * 60;

const notGenuine = (reason) => new BelfryError(`The webhook is not genuine: ${reason}`, { status: 400, code: "bad_signature" });

export function verifyWebhook(body, headers, secret) {
  const key = Buffer.from((secret ?? "").replace(/^whsec_/, ""), "base64");
  if (!key.length) throw new TypeError("Give the webhook's secret.");
  if (typeof body !== "string" && !(body instanceof Uint8Array)) {
    throw new TypeError("Give the body exactly as it arrived, as text or bytes, and not parsed.");
  }
  const pairs = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  const named = new Map(pairs.map(([name, value]) => [name.toLowerCase(), value]));
  const [id, timestamp, signatures] = ["id", "timestamp", "signature"].map((name) => `${named.get(`webhook-${name}`) ?? ""}`);

  const expected = Buffer.from(`v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`);
  const offered = signatures.split(" ").map((signature) => Buffer.from(signature));
  if (!offered.some((signature) => signature.length === expected.length && timingSafeEqual(signature, expected))) {
    throw notGenuine("no signature matches.");
  }
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS)) throw notGenuine("its time is more than 5 minutes off.");
  return { ...JSON.parse(Buffer.from(body).toString()), id };
}
