import assert from "node:assert/strict";
import test from "node:test";
import { ME, collect, connected, gaps, notice, seqs, stage, stored } from "./stage.js";

const { deepEqual, equal, ok, throws } = assert;
const [CHAT, POST] = ["chat:5", "post:42"];
const run = (room, ...numbers) => numbers.map((seq) => stored(room, seq));
const added = (seq, from) => stored(ME, seq, "chat:added", { chat_id: "5", room: CHAT, seq: from });

test("repeats are dropped and a gap is fetched again", async (t) => {
  const w = await connected(t);
  const heard = seqs(w.client);
  await w.say(...run(ME, 1, 1, 2, 4));
  deepEqual(w.sent("subscribe:room"), [{ room: ME, after: 2 }]);
  await w.confirm(ME, 2);
  await w.say(...run(ME, 3, 4));
  deepEqual(heard, [1, 2, 3, 4]);
});

test("a subscription from an older seq gets those events once, and nobody else gets them again", async (t) => {
  const w = await connected(t, { rooms: { [CHAT]: 5 } });
  const [all, present] = [seqs(w.client), seqs(w.client.subscribe(CHAT))];
  await w.say(...run(CHAT, 6));
  const older = seqs(w.client.subscribe(CHAT, { after: 3 }));
  const newer = seqs(w.client.subscribe(CHAT, { after: 7 }));
  await w.pass();
  await w.say(...run(CHAT, 7));
  await w.confirm(CHAT, 3);
  await w.say(...run(CHAT, 4, 5, 6, 7, 8));
  deepEqual({ all, present, older, newer }, { all: [6, 7, 8], present: [6, 7, 8], older: [4, 5, 6, 7, 8], newer: [8] });
  deepEqual(w.sent("subscribe:room"), [{ room: CHAT, after: 3 }]);
});

test("a room is left with its last subscription, and a chat never", async (t) => {
  const w = await connected(t, { rooms: { [CHAT]: 0 } });
  const [first, second] = [w.client.subscribe(POST), w.client.subscribe(POST)];
  await w.pass();
  await w.confirm(POST, 9);
  first.close();
  w.client.subscribe(CHAT).close();
  await w.pass();
  deepEqual(w.sent("unsubscribe:room"), []);
  second.close();
  await w.pass();
  deepEqual(w.sent("unsubscribe:room"), [{ room: POST }]);
});

test("the echo of leaving a room does not end a new subscription to it", async (t) => {
  const w = await connected(t);
  const first = w.client.subscribe(POST);
  await w.pass();
  await w.confirm(POST, 0);
  first.close();
  await w.pass();
  const heard = seqs(w.client.subscribe(POST));
  await w.pass();
  await w.say(notice("room:unsubscribed", POST, { reason: "requested" }));
  await w.confirm(POST, 0);
  await w.say(...run(POST, 1));
  deepEqual(heard, [1]);
});

test("a room that is refused or lost ends its subscription and is not asked for again", async (t) => {
  const w = stage(t);
  const follow = (room) => collect(w.client.subscribe(room), "room:unsubscribed");
  const ends = [follow("post:1"), follow("post:2")];
  w.client.connect();
  await w.accept({ "post:2": 0 }, { refused: ["post:1"] });
  await w.say(notice("room:unsubscribed", "post:2", { reason: "access_lost" }));
  ends.push(follow("post:3"));
  await w.pass();
  await w.answer("subscribe:room", { status: 404, code: "not_found", message: "No such room." }, "error");
  deepEqual(ends.flat().map((end) => end.reason), ["refused", "access_lost", "not_found"]);
  deepEqual(w.client.cursors, { [ME]: 0 });
});

test("a rate-limited subscribe is repeated after retry_after, unnoticed", async (t) => {
  const w = await connected(t);
  const ends = collect(w.client.subscribe(POST), "room:unsubscribed");
  await w.pass();
  await w.answer("subscribe:room", { status: 429, code: "rate_limited", message: "Wait.", retry_after: 3 }, "error");
  await w.pass(4000);
  deepEqual([gaps(w.frames("subscribe:room")), ends], [[3000], []]);
});

test("a socket's worth of rooms is joined at once, and more keep to this device's share of the limit", async (t) => {
  const w = await connected(t);
  for (let post = 0; post < 52; post++) w.client.subscribe(`post:${post}`);
  await w.pass(3000);
  deepEqual([gaps(w.frames("subscribe:room")), w.sockets.length], [[...Array(49).fill(0), 210, 210], 1]);
});

test("each page's rooms are asked for at once, and are ready with the answer", async (t) => {
  const w = await connected(t);
  for (let page = 0; page < 30; page++) {
    const rooms = Array.from({ length: 5 }, (_, index) => w.client.subscribe(`task:${page}.${index}`));
    let ready = 0;
    for (const room of rooms) room.ready.then((isReady) => (ready += isReady));
    await w.pass();
    deepEqual([w.sent("subscribe:room").length, ready], [5 * (page + 1), 0]);
    await w.say(...rooms.map(({ room }) => notice("room:subscribed", room, { seq: 0 })));
    await w.say(...w.socket.sent.map(({ id }) => ({ event: "ok", id })));
    equal(ready, 5);
    await w.pass(3000);
    for (const room of rooms) room.close();
  }
  deepEqual(w.states, ["connecting", "connected"]);
});

test("a subscription that is refused or closed first is never ready, and one to a joined room is at once", async (t) => {
  const w = stage(t);
  const [refused, closed, early] = ["post:1", "post:2", POST].map((room) => w.client.subscribe(room));
  closed.close();
  w.client.connect();
  await w.accept({ [POST]: 3 }, { refused: ["post:1"] });
  const late = w.client.subscribe(POST);
  await w.pass();
  deepEqual(await Promise.all([refused, closed, early, late].map(({ ready }) => ready)), [false, false, true, true]);
});

test("a page's own change moves the cursor and tells nobody, unless it is among the last that were asked for", async (t) => {
  const w = await connected(t, { cursors: { [POST]: 0 }, rooms: { [POST]: 0 } });
  const own = { ...stored(POST, 1), origin: w.client.origin };
  const board = w.client.subscribe(POST);
  const heard = [collect(w.client, "note"), collect(board, "note")];
  await w.say(own, { ...own, seq: undefined }, { ...stored(POST, 2, "note", "theirs"), origin: "other" });
  deepEqual([heard, board.seq, w.sent("subscribe:room")], [[["theirs"], ["theirs"]], 2, []]);

  const [one, five] = [1, 5].map((last) => seqs(w.client.subscribe(POST, { last })));
  await w.pass();
  deepEqual(w.sent("subscribe:room"), [{ room: POST, after: 2, last: 5 }]);
  await w.say(notice("room:subscribed", POST, { seq: 2, start: 0 }), own, stored(POST, 2), { ...own, seq: 3 }, stored(POST, 4));
  deepEqual([one, five, heard[1].length], [[2, 4], [1, 2, 4], 2]);
});

test("cursors that do not fit in auth are caught up afterwards", async (t) => {
  const chats = Array.from({ length: 6000 }, (_, index) => `chat:${String(index).padStart(36, "0")}`);
  const rooms = Object.fromEntries(chats.map((chat) => [chat, 1]));
  const w = await connected(t, { rooms });
  await w.drop();
  await w.pass(1000);
  await w.accept({ ...rooms, [chats.at(-1)]: 4 });
  ok(w.frames("auth")[0].bytes <= 256 * 1024);
  ok(Object.keys(w.sent("auth")[0].cursors).length > 2000);
  deepEqual(w.sent("subscribe:room"), [{ room: chats.at(-1), after: 1 }]);
});

test("a reset moves every cursor, also backwards", async (t) => {
  const w = await connected(t, { rooms: { [CHAT]: 50 } });
  const chat = w.client.subscribe(CHAT);
  const [resets, heard] = [collect(chat, "room:reset"), seqs(chat)];
  await w.say(notice("room:reset", CHAT, { seq: 10 }), stored(CHAT, 11));
  deepEqual([resets, heard, w.client.cursors[CHAT]], [[{ room: CHAT, seq: 10 }], [11], 11]);
});

test("a new epoch resets each room once, even if the server's word is cut off", async (t) => {
  const w = stage(t, { cursors: { [ME]: 3, [POST]: 3 }, epoch: "older" });
  const resets = collect(w.client, "room:reset");
  w.client.connect();
  await w.accept({ [ME]: 8, [POST]: 9 });
  await w.say(notice("room:reset", ME, { seq: 8 }));
  deepEqual(resets, [{ room: ME, seq: 8 }, { room: POST, seq: 9 }]);
  deepEqual(w.client.cursors, { [ME]: 8, [POST]: 9 });
});

test("a chat added live is followed without a command", async (t) => {
  const w = await connected(t);
  const heard = seqs(w.client, CHAT);
  await w.say(added(1, 4), stored(CHAT, 5));
  deepEqual([heard, w.sent("subscribe:room")], [[5], []]);
});

test("a chat added while away is heard from its start, in order", async (t) => {
  const w = await connected(t, { cursors: { [ME]: 0 }, rooms: { [ME]: 1, [CHAT]: 2, "chat:old": 7 } });
  const [heard, old] = [seqs(w.client, CHAT), seqs(w.client, "chat:old")];
  await w.say(stored(CHAT, 3), added(1, 0), stored("chat:old", 8));
  deepEqual(w.sent("subscribe:room"), [{ room: CHAT, after: 0 }]);
  await w.confirm(CHAT, 0);
  await w.say(...run(CHAT, 1, 2, 3));
  deepEqual([heard, old], [[1, 2, 3], [8]]);
});

test("acknowledgements go once a second, and again after a drop", async (t) => {
  const w = await connected(t, { cursors: { [POST]: 0 }, rooms: { [POST]: 0 } });
  for (let seq = 1; seq <= 15; seq++) {
    await w.say(stored(ME, seq), stored(POST, seq));
    await w.pass(100);
  }
  await w.pass(5000);
  deepEqual(w.sent("ack"), [1, 10, 15].map((seq) => ({ room: ME, seq })));
  await w.drop();
  await w.pass(1000);
  await w.accept({ [ME]: 15, [POST]: 15 });
  deepEqual(w.sent("ack"), [{ room: ME, seq: 15 }]);
});

test("acknowledgements for very many chats are spread out", async (t) => {
  const chats = Array.from({ length: 600 }, (_, index) => `chat:${index}`);
  const w = await connected(t, { rooms: Object.fromEntries(chats.map((chat) => [chat, 0])) });
  await w.say(...chats.map((chat) => stored(chat, 1)));
  equal(w.sent("ack").length, 250);
  await w.pass(2000);
  deepEqual(w.sent("ack").map((ack) => ack.room), chats);
});

for (const ack of [true, false]) {
  test(`pending notifications are heard, with ack ${ack}`, async (t) => {
    const w = await connected(t, { ack, rooms: { [ME]: 4 } });
    const heard = collect(w.client, "notifications:pending");
    await w.say({ event: "notifications:pending", data: { notifications: [{}], has_more: false } });
    deepEqual([heard.length, w.sent("ack")], [1, ack ? [{ room: ME, seq: 4 }] : []]);
  });
}

test("the unread count does not run backwards through a replay", async (t) => {
  const w = await connected(t, { cursors: { [ME]: 0 }, rooms: { [ME]: 2 }, greeting: { unread_count: 2 } });
  const counts = collect(w.client, "unread");
  await w.say(...[1, 2, 3].map((seq) => stored(ME, seq, "notification", { unread_count: seq })));
  deepEqual(counts, [3]);
});

test("a listener that throws disturbs nobody", async (t) => {
  const report = t.mock.method(console, "error", () => {});
  const w = await connected(t);
  w.client.on("note", () => assert.fail("a bug in the page"));
  const heard = seqs(w.client);
  await w.say(...run(ME, 1, 2));
  deepEqual([heard, report.mock.callCount()], [[1, 2], 2]);
});

test("a room's event cannot pass for one of the client's own", async (t) => {
  const w = await connected(t);
  const heard = collect(w.client.subscribe(ME), "state");
  await w.say(stored(ME, 1, "state", { score: 1 }));
  deepEqual([heard, w.states.at(-1)], [[{ score: 1 }], "connected"]);
});

test("a room's event named like the wildcard is heard once, and one named like ours sets no count", async (t) => {
  const w = await connected(t);
  const heard = seqs(w.client);
  await w.say(stored(ME, 1, "*"), stored(ME, 2, "notification_sound", { unread_count: 9 }));
  deepEqual([heard, w.client.unreadCount], [[1, 2], 0]);
});

test("a malformed room or position is refused at the call", (t) => {
  const { client } = stage(t);
  throws(() => client.subscribe("42"), /kind:id/);
  throws(() => client.subscribe(POST, { after: "3" }), /whole number/);
  throws(() => client.subscribe(POST, { after: NaN }), /whole number/);
  for (const last of [101, -1, "1"]) throws(() => client.subscribe(POST, { last }), /0 to 100/);
  throws(() => client.subscribe(POST, { after: 1, last: 1 }), /not both/);
  equal(Object.keys(client.cursors).length, 0);
});

test("viewers are announced when they change, and to a subscription that comes later", async (t) => {
  const w = await connected(t, { cursors: { [POST]: 0 }, rooms: { [POST]: 0 } });
  const viewers = (count) => notice("room:viewers", POST, { count, users: [] });
  const first = collect(w.client.subscribe(POST), "room:viewers");
  await w.say(viewers(1), viewers(1), viewers(2));
  const late = w.client.subscribe(POST);
  const second = collect(late, "room:viewers");
  await w.pass();
  deepEqual([first, second].map((heard) => heard.map(({ count }) => count)), [[1, 2], [2]]);
  equal(late.viewers.count, 2);
});

test("client events beyond the allowance wait, and only the latest of each name is sent", async (t) => {
  const w = await connected(t);
  const page = w.client.subscribe(POST);
  equal(page.publish("early"), false);
  await w.pass();
  await w.confirm(POST, 0);
  for (let x = 1; x <= 100; x++) ok(page.publish("cursor", { x }));
  page.publish("editing");
  equal(w.sent("room:publish").length, 20);
  await w.pass(1000);
  deepEqual(w.sent("room:publish").slice(20), [
    { room: POST, event: "cursor", data: { x: 100 } },
    { room: POST, event: "editing", data: {} },
  ]);
  throws(() => page.publish("huge", { text: "x".repeat(70_000) }), { code: "too_large" });
  page.close();
  equal(page.publish("late"), false);
});
