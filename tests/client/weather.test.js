// The client against a model of the server, on a network that delays, drops and blocks at random.
import assert from "node:assert/strict";
import test from "node:test";
import { ME, collect, joined, notice, seqs, stage, stored } from "./stage.js";

const SEEDS = Number(process.env.SEEDS ?? 20);
const POSTS = ["post:1", "post:2", "post:3"];
const PENDING = { event: "notifications:pending", data: { notifications: [], has_more: false } };
const between = (after, until) => Array.from({ length: until - after }, (_, index) => after + index + 1);

class Server {
  logs = Object.fromEntries([ME, ...POSTS].map((room) => [room, []]));
  sockets = new Set();
  unread = 0;
  blocked = false;

  publish(room, event, data) {
    this.logs[room].push(stored(room, this.logs[room].length + 1, event, data));
    for (const socket of this.sockets) socket.catchUp();
  }

  greet(cursors) {
    const names = Object.keys(this.logs).filter((room) => room in cursors || !POSTS.includes(room));
    const heads = Object.fromEntries(names.map((room) => [room, this.logs[room].length]));
    return {
      answer: joined(heads, { unread_count: this.unread }),
      opening: cursors[ME] == null ? [PENDING] : [],
      streams: new Map(names.map((room) => [room, cursors[room] ?? heads[room]])),
    };
  }

  sync({ cursors }) {
    const { answer, opening, streams } = this.greet(cursors);
    const missed = [...streams].flatMap(([room, after]) => this.logs[room].slice(after));
    return { ...answer, events: [...opening, ...missed.slice(0, 5)], has_more: missed.length > 5 };
  }
}

function socketClass(server, delay) {
  const lane = () => {
    let last = 0;
    return (action) => setTimeout(action, (last = Math.max(last, Date.now() + delay())) - Date.now());
  };
  return class {
    up = lane();
    down = lane();
    streams = new Map();

    constructor() {
      server.sockets.add(this);
      this.down(() => (server.blocked ? this.drop() : this.onopen()));
    }
    close() {
      server.sockets.delete(this);
    }
    drop() {
      this.close();
      this.onclose({ code: 1006 });
    }
    send(text) {
      this.up(() => this.serve(JSON.parse(text)));
    }
    say(...frames) {
      for (const frame of frames) this.down(() => this.onmessage({ data: JSON.stringify(frame) }));
    }
    serve({ event, data, id }) {
      if (event === "auth") {
        const { answer, opening, streams } = server.greet(data.cursors);
        const link = { ping_interval: 25, ping_timeout: 5, opening_frames: opening.length };
        this.streams = streams;
        this.say({ event: "connected", data: { ...answer, ...link } }, ...opening);
      } else if (event === "subscribe:room") {
        const position = (data.after === undefined && this.streams.get(data.room)) || server.logs[data.room].length;
        this.streams.set(data.room, data.after ?? position);
        this.say(notice("room:subscribed", data.room, { seq: position }));
      } else if (event === "unsubscribe:room") {
        this.streams.delete(data.room);
        this.say(notice("room:unsubscribed", data.room, { reason: "requested" }));
      } else if (event === "ping") this.say({ event: "pong" });
      if (id) this.say({ event: "ok", id, data: {} });
      this.catchUp();
    }
    catchUp() {
      for (const [room, after] of this.streams) {
        const frames = server.logs[room].slice(after);
        this.streams.set(room, after + frames.length);
        this.say(...frames);
        for (const { event, data } of frames) {
          if (event === "chat:added" && !this.streams.has(data.room)) this.streams.set(data.room, data.seq);
        }
      }
    }
  };
}

for (const seed of between(0, SEEDS)) {
  test(`everyone hears each event once and in order, with seed ${seed}`, async (t) => {
    let state = seed * 7919;
    const below = (limit) => (state = (state * 48_271) % (2 ** 31 - 1)) % limit;
    const pick = (items) => items[below(items.length)];
    const delay = () => (below(4) ? below(50) : below(1500));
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
    const follow = (room, after, source = w.client) => readers.push({ room, after, source, heard: seqs(source, room) });

    const steps = [
      () => server.publish(pick(Object.keys(server.logs))),
      () => server.publish(pick(Object.keys(server.logs))),
      () => server.publish(ME, "notification", { unread_count: ++server.unread }),
      () => {
        // Subscribing to a chat before its `chat:added` would move the start for the client's own listeners.
        const room = pick([ME, ...POSTS, ...Object.keys(server.logs).filter((name) => w.client.cursors[name] != null)]);
        const after = below(server.logs[room].length + 1);
        follow(room, after, w.client.subscribe(room, { after }));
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

    for (const { room, after, heard, closed } of readers) {
      assert.deepEqual(heard, between(after, closed ? after + heard.length : server.logs[room].length), room);
    }
    assert.equal(w.client.unreadCount, server.unread);
    assert.ok(pending.length <= 1);
  });
}
