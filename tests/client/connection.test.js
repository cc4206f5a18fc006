import assert from "node:assert/strict";
import test from "node:test";
import { ME, collect, connected, gaps, polled, refusal, seqs, stage, stored } from "./stage.js";

const { deepEqual, equal, ok, rejects } = assert;
const closing = (close_code, more) => ({
  event: "error",
  data: { status: 503, code: "closing", message: "Closing.", close_code, ...more },
});

for (const [random, share] of [[0, 1], [0.5, 0.75]]) {
  test(`waits double from 1 s to 30 s, then come every 15 s, with jitter ${random}`, async (t) => {
    const w = Object.assign(stage(t), { blocked: true, random });
    w.client.connect();
    await w.pass(200_000);
    const waits = [1, 2, 4, 8, 16, 30, 30, 30, 30].map((seconds) => seconds * 1000 * share);
    deepEqual(gaps(w.sockets).slice(0, 11), [...waits, 15_000, 15_000]);
    deepEqual(w.states, ["connecting", "reconnecting"]);
  });
}

test("a try is given up after 5 s, and its late frames are ignored", async (t) => {
  const w = stage(t);
  w.client.connect();
  await w.pass(4999);
  equal(w.socket.closed, false);
  await w.pass(1);
  equal(w.socket.closed, true);
  await w.accept();
  equal(w.client.state, "reconnecting");
});

test("a reconnection names its cursors, its epoch and the connection it replaces", async (t) => {
  const w = await connected(t, { device: "mobile", platform: "Test" });
  await w.say(stored(ME, 1));
  await w.drop();
  await w.pass(1000);
  await w.accept();
  equal(w.socket.url, "ws://127.0.0.1:8000/ws");
  deepEqual(w.sent("auth"), [
    { token: "t1", cursors: { [ME]: 1 }, epoch: "first", replaces: "c1", device: "mobile", platform: "Test" },
  ]);
});

test("retry_after is waited for", async (t) => {
  const w = await connected(t);
  await w.say(closing(4004, { retry_after: 20 }));
  await w.pass(22_000);
  deepEqual(gaps(w.sockets), [21_000]);
});

test("it tries at once when the network or the tab comes back", async (t) => {
  const [page, tab] = [new EventTarget(), new EventTarget()];
  Object.assign(globalThis, { addEventListener: page.addEventListener.bind(page), document: tab });
  t.after(() => delete globalThis.addEventListener && delete globalThis.document);
  const w = Object.assign(stage(t), { blocked: true });
  w.client.connect();
  const triesAfter = async (target, event) => {
    await w.pass();
    target.dispatchEvent(new Event(event));
    await w.pass();
    return w.sockets.length;
  };
  equal(await triesAfter(page, "online"), 2);
  equal(await triesAfter(tab, "visibilitychange"), 3);
  tab.hidden = true;
  equal(await triesAfter(tab, "visibilitychange"), 3);
  w.client.close();
  equal(await triesAfter(page, "online"), 3);
});

test("pings are answered, and a silent link is asked once and then dropped", async (t) => {
  const w = await connected(t, { greeting: { ping_interval: 25 } });
  await w.pass(25_000);
  await w.say({ event: "ping" });
  equal(w.sent("pong").length, 1);
  await w.pass(30_000);
  await w.say({ event: "pong" });
  await w.pass(34_999);
  deepEqual([w.client.state, w.sent("ping").length], ["connected", 2]);
  await w.pass(1);
  equal(w.client.state, "reconnecting");
});

test("the token is renewed on the socket 60 s before it ends, again and again", async (t) => {
  const w = await connected(t, { greeting: { expires_in: 900 } });
  await w.pass(840_000);
  await w.answer("auth", { expires_in: 20 });
  await w.pass(10_000);
  deepEqual(gaps(w.frames("auth")), [840_000, 10_000]);
  deepEqual(w.sent("auth").slice(1), [{ token: "t2" }, { token: "t3" }]);
});

test("a token that lasts for months is not renewed at once", async (t) => {
  const w = await connected(t, { greeting: { expires_in: 90 * 86_400 } });
  await w.pass(60_000);
  equal(w.sent("auth").length, 1);
});

test("a token function that fails or hangs is asked again", async (t) => {
  const answers = [() => "a", () => Promise.reject(new Error("down")), () => new Promise(() => {}), () => "b"];
  const w = await connected(t, { token: () => answers.shift()(), greeting: { expires_in: 900 } });
  const errors = collect(w.client, "error");
  await w.pass(870_000);
  equal(w.sent("auth")[1].token, "b");
  deepEqual(errors.map((error) => error.code), ["token_unavailable", "token_unavailable"]);
});

test("an expired token is replaced", async (t) => {
  const w = await connected(t);
  await w.drop(4001);
  await w.pass(1000);
  await w.accept();
  equal(w.sent("auth")[0].token, "t2");
});

for (const code of [1000, 1006, 4002, 4003, 4004, 4005, 4006]) {
  test(`close code ${code} leads to another try`, async (t) => {
    const w = await connected(t);
    await w.drop(code);
    await w.pass(1000);
    equal(w.sockets.length, 2);
  });
}

for (const code of [4001, 4500, 4502, 4503]) {
  test(`close code ${code} stops a client with a fixed token`, async (t) => {
    const w = await connected(t, { token: "fixed" });
    const errors = collect(w.client, "auth:required");
    await w.say(closing(code));
    await w.drop(1006);
    w.client.wake();
    await w.pass(60_000);
    deepEqual([w.client.state, errors.map((error) => error.closeCode), w.sockets.length], ["unauthorized", [code], 1]);
    w.client.resume();
    equal(w.client.state, "unauthorized");
  });
}

test("a displaced client polls, and opens a socket only when it is resumed", async (t) => {
  const w = await connected(t);
  const [errors, heard] = [collect(w.client, "replaced"), seqs(w.client)];
  w.http = async () => polled([stored(ME, 1)], { [ME]: 1 });
  await w.say(closing(4501));
  w.client.wake();
  await w.pass(60_000);
  deepEqual([w.client.state, errors.map((error) => error.closeCode), heard, w.sockets.length], ["polling", [4501], [1], 1]);
  w.client.resume();
  await w.accept({ [ME]: 1 });
  deepEqual(w.states, ["connecting", "connected", "polling", "connected"]);
});

const jwt = (claims) => `h.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.s`;

for (const [first, second, asked, outcome] of [
  [{ sub: "7" }, { sub: "7", n: 2 }, [], "connected"],
  [{ sub: "auth0|a" }, { sub: "auth0|a", n: 2 }, [], "connected"],
  [{ sub: "7" }, { sub: "8" }, ["8"], "unauthorized"],
  [{ uid: "7" }, { uid: "7", n: 2 }, ["7"], "connected"],
  [{ uid: "7" }, { uid: "8" }, ["8"], "unauthorized"],
]) {
  test(`a call with the new token ${JSON.stringify(second)} leaves the client ${outcome}`, async (t) => {
    const tokens = [jwt(first), jwt(second)];
    const w = await connected(t, { token: () => tokens.shift() });
    w.http = async ({ url, headers }) => {
      if (headers.Authorization.endsWith(jwt(first))) return refusal(401, "token_expired");
      return { body: url.endsWith("/me") ? { id: asked[0] } : "private" };
    };
    const answer = await w.client.api("GET", "/notifications").catch((error) => error.code);
    deepEqual([w.client.state, answer], [outcome, outcome === "connected" ? "private" : "user_changed"]);
    equal(w.calls.filter(({ url }) => url.endsWith("/me")).length, asked.length);
  });
}

test("a page that was made for one user does not connect as another", async (t) => {
  const w = await connected(t, { userId: 8, token: undefined, greeting: { unread_count: 5 } });
  deepEqual([w.client.state, w.client.unreadCount], ["unauthorized", null]);
});

for (const way of ["socket", "poll"]) {
  test(`a ${way} that answers for another user stops the client`, async (t) => {
    const w = await connected(t);
    const errors = collect(w.client, "auth:required");
    const other = { user_id: "8", unread_count: 5 };
    w.blocked = way === "poll";
    w.http = async () => polled([], {}, other);
    await w.drop();
    await w.pass(way === "poll" ? 60_000 : 1000);
    if (way === "socket") await w.accept({}, other);

    deepEqual([w.client.state, errors.map((error) => error.code)], ["unauthorized", ["user_changed"]]);
    deepEqual([w.client.userId, w.client.unreadCount], ["7", 0]);
  });
}

test("a token function that gives null means signed out", async (t) => {
  const w = stage(t, { token: () => null });
  w.client.connect();
  await w.pass(60_000);
  deepEqual([w.client.state, w.sockets.length], ["unauthorized", 0]);
});

test("nothing is written to a socket that has begun to close", async (t) => {
  const w = await connected(t);
  const socket = Object.assign(w.sockets[0], { readyState: 2, sent: [] });
  const cut = rejects(w.client.request("typing"), { code: "connection_lost" });
  await w.drop();
  await cut;
  deepEqual(socket.sent, []);
});

test("a request says whether it was refused, never sent or left unanswered", async (t) => {
  const w = await connected(t);
  const answered = w.client.request("message:send");
  await w.answer("message:send", { id: "m" });
  deepEqual(await answered, { id: "m" });

  const refused = rejects(w.client.request("typing"), { code: "slow", status: 429, retryAfter: 2, retryable: true });
  await w.answer("typing", { status: 429, code: "slow", message: "Slow down.", retry_after: 2 }, "error");
  const late = rejects(w.client.request("typing"), { code: "timeout" });
  await w.pass(15_000);
  await rejects(w.client.request("typing", { text: "€".repeat(22_000) }), { code: "frame_too_large" });
  const cut = rejects(w.client.request("typing"), { code: "connection_lost" });
  await w.drop();
  await Promise.all([refused, late, cut]);
  await rejects(w.client.request("typing"), { name: "BelfryError", code: "no_socket" });
  equal(w.client.send("typing"), false);
});

test("closing sends the last acknowledgement and leaves nothing running", async (t) => {
  const w = await connected(t, { greeting: { expires_in: 900 } });
  const heard = seqs(w.client);
  w.client.on("note", (_, { seq }) => seq === 2 && w.client.close());
  await w.say(stored(ME, 1), stored(ME, 2), stored(ME, 3));
  deepEqual([heard, w.sent("ack"), w.timers.size], [[1, 2], [{ room: ME, seq: 2 }], 0]);
  ok(w.socket.closed);
});

test("a flapping network costs one ping a second, and its last change is checked", async (t) => {
  const w = await connected(t);
  for (let flaps = 0; flaps < 15; flaps++) {
    w.client.wake();
    await w.pass(50);
    await w.say({ event: "pong" });
    await w.pass(50);
  }
  await w.pass(1000);
  deepEqual(gaps(w.frames("ping")), [1000, 1000]);
});

test("a link that drops before the pending notifications asks for them again", async (t) => {
  const w = await connected(t, { rooms: { [ME]: 4 }, greeting: { opening_frames: 1 } });
  const heard = collect(w.client, "notifications:pending");
  await w.drop();
  await w.pass(1000);
  await w.accept({ [ME]: 4 }, { opening_frames: 1 });
  await w.say({ event: "notifications:pending", data: { notifications: [{}], has_more: false } });
  deepEqual([w.sent("auth")[0].cursors, heard.length, w.client.state], [{}, 1, "connected"]);
});

test("opening frames may take long, as long as they keep coming", async (t) => {
  const w = await connected(t, { greeting: { opening_frames: 3 } });
  for (let frames = 0; frames < 2; frames++) {
    await w.pass(4999);
    await w.say({ event: "chat:read", room: "chat:5", data: {} });
  }
  equal(w.socket.closed, false);
  await w.pass(5000);
  equal(w.socket.closed, true);
});
