// Tabs that share a socket, in a model of a browser.
import assert from "node:assert/strict";
import test from "node:test";
import { Browser } from "./browser.js";
import { POSTS, Server, assertHeard, between, dice, socketClass, subscriber } from "./model.js";
import { ME, collect, refusal, seqs, stored, useFakeClock } from "./stage.js";

const { deepEqual, equal, ok } = assert;
const SEEDS = Number(process.env.SEEDS ?? 6);
const [POST] = POSTS;

function scene(t, delay = () => 10) {
  const { pass } = useFakeClock(t);
  const [browser, server] = [new Browser(), new Server()];
  const travel = () => new Promise((resolve) => setTimeout(resolve, delay()));
  const reach = (target) => ({
    WebSocket: socketClass(target, delay),
    async http(url, json) {
      await travel();
      const body = url.endsWith("/me") ? { id: target.userId } : target.sync(json);
      await travel();
      return { body };
    },
  });
  function open(options, target = server) {
    const tab = browser.open({ ...reach(target), ...options });
    tab.client.connect();
    return tab;
  }
  const holder = () => browser.tabs.find((tab) => tab.sockets.some((socket) => server.sockets.has(socket)));
  const states = () => [...new Set(browser.tabs.filter((tab) => !tab.gone && !tab.backlog).map((tab) => tab.client.state))];
  async function openMany(count, options) {
    const tabs = between(0, count).map(() => open(options));
    await pass(2000);
    return tabs;
  }
  return { pass, browser, server, open, openMany, holder, states, reach };
}

for (const [end, told, within] of [["close", true, 200], ["close", false, 1200], ["freeze", true, 200], ["freeze", false, 7200]]) {
  test(`20 tabs have one socket, and another within ${within} ms of its holder's ${told ? "" : "silent "}${end}`, async (t) => {
    const { pass, server, openMany, holder, states } = scene(t);
    const tabs = await openMany(20);
    deepEqual([states(), server.sockets.size], [["connected"], 1]);
    ok(server.logins <= 2);

    const first = holder();
    first[end]({ told });
    server.publish(ME, "notification", { unread_count: ++server.unread });
    await pass(within);
    deepEqual([states(), server.sockets.size], [["connected"], 1]);
    deepEqual(tabs.filter((tab) => tab.client.unreadCount !== 1), [first]);

    if (end === "close") return;
    first.thaw();
    await pass(2000);
    deepEqual([states(), server.sockets.size, first.client.unreadCount], [["connected"], 1, 1]);
  });
}

test("tabs of another user or another server share nothing", async (t) => {
  const { pass, server, open, states } = scene(t);
  const [theirs, elsewhere] = [Object.assign(new Server(), { userId: "8" }), new Server()];
  const groups = [[{}, server], [{}, theirs], [{ url: "http://127.0.0.1:8000/other" }, elsewhere]];
  const heard = groups.map((group) => between(0, 3).map(() => collect(open(...group).client, "presence")));
  await pass(2000);
  for (const [index, [, target]] of groups.entries()) for (const socket of target.sockets) socket.say({ event: "presence", data: index });
  await pass(100);
  deepEqual([states(), heard], [["connected"], groups.map((_, index) => [[index], [index], [index]])]);
});

test("a tab that names a user whose login it lacks gets nothing of theirs", async (t) => {
  const { pass, server, open, openMany } = scene(t);
  await openMany(1);
  const stale = open({ userId: "7" }, Object.assign(new Server(), { userId: "8" }));
  const heard = collect(stale.client, "*");
  for (let step = 0; step < 20; step++) {
    server.publish(ME);
    await pass(5);
  }
  deepEqual([stale.client.state, heard], ["unauthorized", []]);
});

test("a tab whose own login has ended stops, although the socket's has not", async (t) => {
  const { pass, server, open, openMany, reach } = scene(t);
  await openMany(1);
  let ended = false;
  const tab = open({ http: (...call) => (ended ? refusal(401, "revoked") : reach(server).http(...call)) });
  await pass(1000);
  ended = true;
  await pass(60_000);
  equal(tab.client.state, "unauthorized");
});

for (const [answer, state] of [[() => null, "unauthorized"], [() => assert.fail("The route is down."), "connected"]]) {
  test(`a tab that gets the focus asks for a token once, and is then ${state}`, async (t) => {
    const { pass, openMany } = scene(t);
    const token = t.mock.fn(() => "t");
    const [tab] = await openMany(1, { token });
    token.mock.mockImplementation(answer);
    for (let times = 0; times < 2; times++) tab.window.dispatchEvent(new Event("focus"));
    await pass(100);
    deepEqual([tab.client.state, token.mock.callCount()], [state, 2]);
  });
}

test("all tabs poll when their socket is displaced, and follow the one that gets the focus", async (t) => {
  const { pass, server, openMany, states } = scene(t);
  const tabs = await openMany(5, { userId: "7" });
  const heard = tabs.map((tab) => seqs(tab.client));
  for (const socket of server.sockets) socket.displace();
  server.publish(ME);
  await pass(60_000);
  deepEqual([states(), server.logins, heard], [["polling"], 1, tabs.map(() => [1])]);
  tabs[3].window.dispatchEvent(new Event("focus"));
  await pass(200);
  deepEqual([states(), server.logins], [["connected"], 2]);
});

test("a tab's room is joined in one round trip, heard only there, and left with that tab", async (t) => {
  const { pass, server, openMany, holder } = scene(t);
  const tabs = await openMany(3);
  const [socket] = server.sockets;
  const tab = tabs.find((other) => other !== holder());
  const heard = tabs.map((other) => seqs(other.client, POST));
  let ready = false;
  tab.client.subscribe(POST).ready.then((value) => (ready = value));
  await pass(25);
  server.publish(POST);
  await pass(25);
  deepEqual([ready, heard, POST in holder().client.cursors], [true, tabs.map((other) => (other === tab ? [1] : [])), false]);
  tab.close({ told: false });
  await pass(61_000);
  equal(socket.streams.has(POST), false);
});

test("a tab whose room finds no place on the shared socket takes one of its own", async (t) => {
  const { pass, server, openMany, holder, states } = scene(t);
  server.places = 1;
  const tabs = await openMany(3);
  const first = holder();
  const heard = [];
  for (const [index, tab] of [...tabs.filter((other) => other !== first), first].entries()) {
    heard.push(seqs(tab.client.subscribe(POSTS[index])));
    await pass(2000);
  }
  for (const room of POSTS) server.publish(room);
  await pass(100);
  deepEqual([states(), server.sockets.size, heard], [["connected"], 3, [[1], [1], [1]]]);
});

test("ephemeral events reach every tab, and a tab's own events reach all but that one", async (t) => {
  const { pass, server, openMany } = scene(t);
  server.logs["chat:1"] = [];
  const tabs = await openMany(3);
  const rooms = tabs.map((tab) => tab.client.subscribe(POST));
  const [deltas, cursors, moves] = [tabs.map((tab) => collect(tab.client, "message:delta")), ...["room:client", "moved"].map((event) => rooms.map((room) => collect(room, event)))];
  await pass(100);
  for (const socket of server.sockets) socket.say({ event: "message:delta", room: "chat:1", data: "Hel" });
  for (const [index, tab] of tabs.entries()) {
    rooms[index].publish("cursor", { index });
    server.logs[POST].push({ ...stored(POST, index + 1, "moved", index), origin: tab.client.origin });
    await pass(100);
  }
  const others = [[1, 2], [0, 2], [0, 1]];
  deepEqual([deltas, cursors.map((heard) => heard.map(({ data }) => data.index)), moves], [[["Hel"], ["Hel"], ["Hel"]], others, others]);
});

for (const seed of between(0, SEEDS)) {
  test(`every tab hears each event once and in order, with seed ${seed}`, async (t) => {
    const { below, pick, delay } = dice(seed);
    t.mock.method(Math, "random", () => below(1e9) / 1e9);
    const { pass, browser, server, open, openMany, holder, states } = scene(t, delay);
    const readers = [];
    const living = () => browser.tabs.filter((tab) => !tab.gone);
    const running = () => living().filter((tab) => !tab.backlog);
    const victim = () => (below(2) && holder()) || pick(living());
    const steps = [
      () => server.publish(pick(Object.keys(server.logs))),
      () => server.publish(pick(Object.keys(server.logs))),
      () => server.publish(ME, "notification", { unread_count: ++server.unread }),
      ...Array(2).fill(() => {
        const tab = pick(running());
        if (tab) readers.push(Object.assign(subscriber(server, tab.client, pick([ME, ...POSTS]), { below }), { tab }));
      }),
      () => {
        const reader = pick(readers);
        if (!reader?.source || !running().includes(reader.tab)) return;
        reader.source.close();
        reader.closed = true;
      },
      () => {
        if (below(3)) return;
        const room = `chat:${Object.keys(server.logs).length}`;
        server.logs[room] = [];
        for (const tab of living()) if (tab.client.userId) readers.push({ tab, room, after: 0, heard: seqs(tab.client, room) });
        server.publish(ME, "chat:added", { room, seq: 0 });
      },
      () => open(below(2) ? { userId: "7" } : {}),
      () => victim()?.close({ told: below(2) }),
      () => victim()?.freeze({ told: below(2) }),
      () => pick(living())?.thaw(),
      () => pick(running())?.window.dispatchEvent(new Event("focus")),
      () => below(3) || [...server.sockets].forEach((socket) => (below(3) ? socket.drop() : socket.displace())),
      () => (server.blocked = below(4) === 0),
    ];
    await openMany(20);
    for (let step = 0; step < 120; step++) {
      pick(steps)();
      await pass(below(400));
    }
    server.blocked = false;
    for (const tab of living()) tab.thaw();
    await pass(30_000);
    living()[0].window.dispatchEvent(new Event("focus"));
    for (const room in server.logs) server.publish(room);
    await pass(30_000);

    for (const reader of readers) assertHeard(server, { ...reader, closed: reader.closed || reader.tab.gone });
    deepEqual(living().map((tab) => tab.client.unreadCount), living().map(() => server.unread));
    deepEqual([states(), server.sockets.size], [["connected"], 1]);
  });
}
