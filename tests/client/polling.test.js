import assert from "node:assert/strict";
import test from "node:test";
import { ME, connected, gaps, notice, polled, refusal, seqs, stage, stored } from "./stage.js";

const { deepEqual, equal, rejects } = assert;

async function polling(t, options) {
  const w = Object.assign(stage(t, options), { blocked: true, http: () => polled() });
  w.client.connect();
  await w.pass(1000);
  equal(w.client.state, "polling");
  return w;
}

test("blocked sockets lead to a poll every 5 s and a try every 15 s", async (t) => {
  const w = await polling(t);
  await w.pass(30_000);
  deepEqual(gaps(w.calls), Array(6).fill(5000));
  deepEqual(gaps(w.sockets), [1000, 15_000, 15_000]);
});

test("ten refusals by a server that answers lead to polling", async (t) => {
  const w = Object.assign(stage(t), { http: () => polled() });
  w.client.connect();
  for (let tries = 0; tries < 10; tries++) {
    await w.pass();
    equal(w.calls.length, 0);
    await w.say({ event: "error", data: { status: 503, code: "full", message: "Full.", close_code: 4004 } });
    w.client.wake();
  }
  equal(w.client.state, "polling");
});

test("failed polls slow down by 1.5 to 30 s, and the state says so", async (t) => {
  const w = await polling(t, { WebSocket: null });
  w.http = () => ({ status: 502, text: "<h1>Bad gateway</h1>" });
  await w.pass(130_000);
  deepEqual(gaps(w.calls), [5000, 7500, 11_250, 16_875, 25_312.5, 30_000, 30_000]);
  w.http = () => polled();
  await w.pass(35_000);
  deepEqual([gaps(w.calls).at(-1), w.states], [5000, ["connecting", "polling", "reconnecting", "polling"]]);
});

test("a poll obeys Retry-After and has_more, and acknowledges until that gets through", async (t) => {
  const w = await polling(t, { WebSocket: null });
  const answers = [polled([stored(ME, 1)], {}, { has_more: true }), refusal(429, "slow", { "Retry-After": "40" })];
  w.http = () => answers.shift() ?? polled();
  await w.pass(50_000);
  deepEqual(gaps(w.calls), [5000, 0, 40_000, 5000]);
  deepEqual(w.calls.map((call) => call.json.acks), [{}, {}, { [ME]: 1 }, { [ME]: 1 }, {}]);
});

test("switching back drops a poll that is still under way", async (t) => {
  const w = await polling(t);
  const heard = seqs(w.client);
  const late = [];
  w.blocked = false;
  await w.pass(14_000);
  w.http = () => new Promise((resolve) => late.push(resolve));
  await w.pass(1000);
  await w.accept();
  await w.say(stored(ME, 1));
  late[0](polled([notice("room:reset", ME, { seq: 0 }), stored(ME, 1)]));
  await w.pass(60_000);
  deepEqual([heard, w.client.state, late.length], [[1], "connected", 1]);
});

test("what a poll brought while the socket was opening is not repeated", async (t) => {
  const w = await polling(t);
  const heard = seqs(w.client);
  w.blocked = false;
  await w.pass(15_000);
  w.socket.onopen();
  w.http = () => polled([stored(ME, 1)], { [ME]: 1 });
  w.client.wake();
  await w.pass();
  await w.say({ event: "connected", data: { ...polled().body, ping_interval: 25, ping_timeout: 5 } });
  await w.say(stored(ME, 1), stored(ME, 2));
  deepEqual(heard, [1, 2]);
});

test("a room that a poll joined while the socket was opening is joined on the socket too", async (t) => {
  const w = await polling(t);
  w.blocked = false;
  await w.pass(15_000);
  w.socket.onopen();
  w.http = () => polled([], { "post:1": 3 });
  w.client.subscribe("post:1");
  await w.pass();
  await w.say({ event: "connected", data: { ...polled().body, ping_interval: 25, ping_timeout: 5 } });
  deepEqual(w.sent("subscribe:room"), [{ room: "post:1", after: 3 }]);
});

test("a socket's greeting that a poll has overtaken does not leave an old unread count", async (t) => {
  const w = await polling(t);
  const notification = stored(ME, 1, "notification", { unread_count: 1 });
  w.blocked = false;
  await w.pass(15_000);
  w.socket.onopen();
  w.http = () => polled([notification], { [ME]: 1 }, { unread_count: 1 });
  w.client.wake();
  await w.pass();
  await w.say({ event: "connected", data: { ...polled().body, ping_interval: 25, ping_timeout: 5 } }, notification);
  equal(w.client.unreadCount, 1);
});

test("a chat that a poll named is heard from its start, although the socket's greeting is older", async (t) => {
  const w = await polling(t);
  const heard = seqs(w.client, "chat:5");
  w.blocked = false;
  await w.pass(15_000);
  w.socket.onopen();
  w.http = () => {
    w.http = () => new Promise(() => {});
    return polled([], { [ME]: 1, "chat:5": 1 }, { has_more: true });
  };
  w.client.wake();
  await w.pass();
  await w.say({ event: "connected", data: { ...polled().body, ping_interval: 25, ping_timeout: 5 } });
  await w.say(stored(ME, 1, "chat:added", { room: "chat:5", seq: 0 }), stored("chat:5", 1));
  deepEqual(heard, [1]);
});

test("a new subscription is polled for at once", async (t) => {
  const w = await polling(t);
  w.http = () => polled([stored("post:1", 3)], { "post:1": 3 });
  const heard = seqs(w.client.subscribe("post:1", { after: 2 }));
  await w.pass();
  deepEqual([heard, w.calls.at(-1).json.cursors], [[3], { [ME]: 0, "post:1": 2 }]);
});

test("an expired token is renewed, and any other 401 stops the client", async (t) => {
  const w = await polling(t);
  w.http = (call) => (call.headers.Authorization === "Bearer t1" ? refusal(401, "token_expired") : polled());
  await w.pass(5000);
  deepEqual([w.client.state, w.calls.at(-1).headers.Authorization], ["polling", "Bearer t2"]);
  w.http = () => refusal(401, "token_revoked");
  await w.pass(5000);
  deepEqual([w.client.state, w.timers.size], ["unauthorized", 0]);
});

test("calls that meet an expired token together renew it once", async (t) => {
  const w = await connected(t);
  w.http = ({ headers }) => (headers.Authorization === "Bearer t1" ? refusal(401, "token_expired") : { body: headers });
  const answers = await Promise.all([1, 2, 3].map(() => w.client.api("GET", "/chats")));
  deepEqual(answers.map((headers) => headers.Authorization), Array(3).fill("Bearer t2"));
});

test("a cookie login sends the CSRF token and no other", async (t) => {
  const w = Object.assign(stage(t, { token: undefined, csrfToken: () => "csrf" }), { http: () => ({ status: 204 }) });
  equal(await w.client.api("DELETE", "/messages/1"), null);
  const [{ headers, credentials }] = w.calls;
  deepEqual([headers["X-CSRFToken"], headers.Authorization, credentials], ["csrf", undefined, "same-origin"]);
});

test("a list's next address is asked of the client's own server", async (t) => {
  const w = Object.assign(stage(t), { http: () => ({ body: {} }) });
  await w.client.api("GET", "http://127.0.0.1:9000/api/v1/chats?cursor=abc");
  equal(w.calls[0].url, "http://127.0.0.1:8000/api/v1/chats?cursor=abc");
});

test("REST failures are typed", async (t) => {
  const w = stage(t);
  const call = (options) => w.client.api("GET", "/chats", undefined, options);
  await rejects(call(), { code: "network", status: 0, retryable: true });
  w.http = () => ({ status: 400, body: { error: { code: "invalid", message: "No.", fields: { a: ["b"] } } } });
  await rejects(call(), { code: "invalid", status: 400, fields: { a: ["b"] }, retryable: false });
  w.http = () => ({ text: "<h1>Sign in to this network</h1>" });
  await rejects(call(), { code: "bad_answer" });
  w.http = () => new Promise(() => {});
  await Promise.all([rejects(call(), { code: "timeout" }), w.pass(15_000)]);
  await rejects(call({ signal: AbortSignal.abort() }), { name: "AbortError" });
});
