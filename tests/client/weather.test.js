// The client against a model of the server, on a network that delays, drops and blocks at random.
import assert from "node:assert/strict";
import test from "node:test";
import { POSTS, Server, assertHeard, between, dice, socketClass, subscriber } from "./model.js";
import { ME, collect, seqs, stage } from "./stage.js";

const SEEDS = Number(process.env.SEEDS ?? 20);

for (const seed of between(0, SEEDS)) {
  test(`everyone hears each event once and in order, with seed ${seed}`, async (t) => {
    const { below, pick, delay } = dice(seed);
    const travel = () => new Promise((resolve) => setTimeout(resolve, delay()));
    const server = new Server();
    const w = stage(t, { WebSocket: socketClass(server, delay), timing: { socketWhilePolling: 2000, poll: 1000 } });
    w.http = async ({ json }) => {
      await travel();
      const body = server.sync(json);
      await travel();
      return { body };
    };
    const pending = collect(w.client, "notifications:pending");
    const readers = [];
    const follow = (room, after) => readers.push({ room, after, source: w.client, heard: seqs(w.client, room) });

    const steps = [
      () => server.publish(pick(Object.keys(server.logs))),
      () => server.publish(pick(Object.keys(server.logs))),
      () => server.publish(ME, "notification", { unread_count: ++server.unread }),
      () => {
        // Subscribing to a chat before its `chat:added` would move the start for the client's own listeners.
        const room = pick([ME, ...POSTS, ...Object.keys(server.logs).filter((name) => w.client.cursors[name] != null)]);
        readers.push(subscriber(server, w.client, room, { below }));
      },
      () => {
        const reader = pick(readers);
        if (!reader || reader.source === w.client) return;
        reader.source.close();
        reader.closed = true;
      },
      () => {
        if (w.client.userId === null || below(3)) return;
        const room = `chat:${Object.keys(server.logs).length}`;
        server.logs[room] = [];
        follow(room, 0);
        server.publish(ME, "chat:added", { room, seq: 0 });
      },
      () => below(2) || [...server.sockets].forEach((socket) => socket.drop()),
      () => (server.blocked = below(2) === 0),
      () => w.client.wake(),
    ];
    w.client.connect();
    for (let step = 0; step < 120; step++) {
      pick(steps)();
      await w.pass(below(400));
    }
    await w.pass(20_000);
    for (const room in server.logs) server.publish(room);
    await w.pass(40_000);

    for (const reader of readers) assertHeard(server, reader);
    assert.equal(w.client.unreadCount, server.unread);
    assert.ok(pending.length <= 1);
  });
}
