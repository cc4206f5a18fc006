import assert from "node:assert/strict";
import { test } from "node:test";
import { verifyWebhook } from "../../clients/js/server/index.js";

const { body, headers, secret } = JSON.parse(process.env.GIVEN);

test("a genuine call gives its event", () => {
  const event = { id: "call-1", type: "webhook.test", data: { name: "Zoë" } };
  assert.deepEqual(verifyWebhook(body, headers, secret), event);
  assert.deepEqual(verifyWebhook(Buffer.from(body), new Headers(headers), secret), event);
});

test("a call must be signed, unchanged and recent", ({ mock }) => {
  const refused = (...given) => assert.throws(() => verifyWebhook(...given), { status: 400, code: "bad_signature" });
  refused(`${body} `, headers, secret);
  refused(body, { ...headers, "Webhook-Id": "call-2" }, secret);
  refused(body, { ...headers, "Webhook-Signature": "nonsense" }, secret);
  refused(body, {}, secret);
  refused(body, headers, secret.replace("aaaa", "bbbb"));
  const now = mock.method(Date, "now");
  for (const seconds of [-301, 301]) {
    now.mock.mockImplementation(() => 1000 * (Number(headers["Webhook-Timestamp"]) + seconds));
    refused(body, headers, secret);
  }
});

test("a parsed body or a missing secret is the caller's mistake", () => {
  assert.throws(() => verifyWebhook(JSON.parse(body), headers, secret), /exactly as it arrived/);
  assert.throws(() => verifyWebhook(body, headers, undefined), /secret/);
});
