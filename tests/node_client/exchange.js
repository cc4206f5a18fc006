import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { beforeEach, test } from "node:test";
import timers from "node:timers/promises";
import { BelfryServer } from "../../clients/js/server/index.js";

const SEND = { type: "like", recipients: ["7"] };
const accepted = () => Response.json({ id: "1" }, { status: 202 });
const busy = (status, pause) => () => Response.json({ error: { code: "busy", message: "." } }, { status, headers: { "Retry-After": pause } });
const dropped = () => Promise.reject(new TypeError("fetch failed"));

let pauses;
beforeEach(({ mock }) => {
  pauses = [];
  mock.method(timers, "setTimeout", async (milliseconds) => pauses.push(milliseconds / 1000));
});

/** Returns a client whose network gives these in turn, and the requests that it makes. */
function answeredBy(...answers) {
  const requests = [];
  const fetch = async (url, options) => answers[requests.push(new Request(url, options)) - 1]();
  return [new BelfryServer({ url: "http://127.0.0.1/notify/", apiKey: "key", fetch }), requests];
}

test("each method of the Python client is here in camel case, and makes the same request", async () => {
  for (const [name, route] of Object.entries(JSON.parse(process.env.GIVEN).routes)) {
    const [belfry, requests] = answeredBy(busy(400, ""));
    const [resource, method] = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()).split(".");
    const result = belfry[resource][method](...(route.match(/\{\}/g) ?? []).map(() => 7));
    await assert.rejects(result.firstPage?.() ?? result, { code: "busy" });
    assert.equal(`${requests[0].method} ${requests[0].url.split("/api/v1")[1]}`, route.replaceAll("{}", "7"));
  }
});

test("retries keep their key and wait longer each time", async () => {
  const [belfry, requests] = answeredBy(dropped, () => new Response("", { status: 502 }), busy(429, "7"), accepted, accepted);

  assert.deepEqual([await belfry.notify(SEND), await belfry.notify(SEND)], ["1", "1"]);

  const keys = requests.map((request) => request.headers.get("Idempotency-Key"));
  assert.equal(keys.filter((key) => key === keys[0]).length, 4);
  assert.equal(requests[0].url, "http://127.0.0.1/notify/api/v1/notifications");
  const bounds = [0.25, pauses[0], 0.5, pauses[1], 1, 8, pauses[2], 9];
  assert.deepEqual(bounds.toSorted((a, b) => a - b), bounds);
});

test("it gives up when trying again cannot help", async () => {
  for (const [answers, status, code] of [
    [Array(4).fill(dropped), null, "unreachable"],
    [Array(4).fill(busy(503, "1")), 503, "busy"],
    [[busy(429, "3600")], 429, "busy"],
    [[busy(400, "1")], 400, "busy"],
    [[() => new Response("<html>", { status: 202 })], 202, "unexpected_answer"],
  ]) {
    const [belfry, requests] = answeredBy(...answers);
    await assert.rejects(belfry.notify(SEND), { name: "BelfryError", status, code });
    assert.equal(requests.length, answers.length);
  }
});

test("a silent server times out, a signal ends the call, and a redirect is not followed", async (context) => {
  const server = createServer((request, response) => request.url.includes("moved") && response.writeHead(302, { Location: "/" }).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  const belfry = new BelfryServer({ url: `http://127.0.0.1:${server.address().port}`, apiKey: "key" });

  await assert.rejects(belfry.withOptions({ timeout: 10, retries: 1 }).users.get(7), { status: null, code: "timeout" });
  await assert.rejects(belfry.users.get(7, { signal: AbortSignal.timeout(10) }), { name: "TimeoutError" });
  await assert.rejects(belfry.users.get("moved"), { status: 302, code: "unexpected_answer" });
  assert.equal(pauses.length, 1);
});

test("what is no id cannot become another call", async () => {
  const [belfry, requests] = answeredBy();
  for (const id of ["", undefined, null, {}, ".", "..", "7/tokens"]) {
    await assert.rejects(belfry.users.deleteDevice(7, id), { code: "invalid" });
    assert.throws(() => belfry.onBehalfOf(id), { code: "invalid" });
  }
  assert.deepEqual(requests, []);
});

test("the key never follows `next` to another host", async () => {
  const pages = ["http://other.invalid/api/v1/sends?cursor=c", null].map((next) => () => Response.json({ results: [1], next }));
  const [belfry, requests] = answeredBy(...pages);

  for await (const item of belfry.sends.list()) assert.equal(item, 1);

  assert.equal(requests[1].url, "http://127.0.0.1/notify/api/v1/sends?cursor=c");
});
