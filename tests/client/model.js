// A model of the server, and of a network that delays, drops and blocks at random.
import assert from "node:assert/strict";
import { ME, joined, notice, seqs, stored } from "./stage.js";

export const POSTS = ["post:1", "post:2", "post:3"];
const PENDING = { event: "notifications:pending", data: { notifications: [], has_more: false } };
export const between = (after, until) => Array.from({ length: until - after }, (_, index) => after + index + 1);

export class Server {
  logs = Object.fromEntries([ME, ...POSTS].map((room) => [room, []]));
  sockets = new Set();
  userId = "7";
  unread = 0;
  logins = 0;
  places = 50;
  blocked = false;

  publish(room, event, data) {
    this.logs[room].push(stored(room, this.logs[room].length + 1, event, data));
    for (const socket of this.sockets) socket.catchUp();
  }

  greet(cursors) {
    const names = Object.keys(this.logs).filter((room) => room in cursors || !POSTS.includes(room));
    const heads = Object.fromEntries(names.map((room) => [room, this.logs[room].length]));
    return {
      answer: joined(heads, { user_id: this.userId, unread_count: this.unread }),
      opening: cursors[ME] == null && ME === `user:${this.userId}` ? [PENDING] : [],
      streams: new Map(names.map((room) => [room, cursors[room] ?? heads[room]])),
    };
  }

  start(room, last) {
    return Math.max(this.logs[room].length - last, 0);
  }

  sync({ cursors, last = {} }) {
    const { answer, opening, streams } = this.greet(cursors);
    answer.starts = Object.fromEntries(Object.keys(last).map((room) => [room, this.start(room, last[room])]));
    for (const room in last) streams.set(room, Math.min(streams.get(room), answer.starts[room]));
    const missed = [...streams].flatMap(([room, after]) => this.logs[room].slice(after));
    return { ...answer, events: [...opening, ...missed.slice(0, 5)], has_more: missed.length > 5 };
  }
}

export function socketClass(server, delay) {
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
    displace() {
      this.close();
      this.say({ event: "error", data: { status: 409, code: "replaced", message: "Replaced.", close_code: 4501 } });
    }
    send(text) {
      this.up(() => this.serve(JSON.parse(text)));
    }
    say(...frames) {
      for (const frame of frames) this.down(() => this.onmessage({ data: JSON.stringify(frame) }));
    }
    serve({ event, data, id }) {
      if (!server.sockets.has(this)) return;
      if (event === "auth") {
        const { answer, opening, streams } = server.greet(data.cursors);
        for (const socket of server.sockets) if (socket.id && socket.id === data.replaces) socket.displace();
        this.id = `c${++server.logins}`;
        const link = { connection_id: this.id, ping_interval: 25, ping_timeout: 5, opening_frames: opening.length };
        this.streams = streams;
        this.say({ event: "connected", data: { ...answer, ...link } }, ...opening);
      } else if (event === "subscribe:room") {
        if (!this.streams.has(data.room) && POSTS.filter((room) => this.streams.has(room)).length >= server.places) {
          return this.say({ event: "error", id, data: { status: 409, code: "too_many_subscriptions", message: "Full." } });
        }
        const start = data.last === undefined ? undefined : server.start(data.room, data.last);
        const after = start === undefined ? data.after : Math.min(data.after ?? start, start);
        const position = (after === undefined && this.streams.get(data.room)) || server.logs[data.room].length;
        this.streams.set(data.room, after ?? position);
        this.say(notice("room:subscribed", data.room, { seq: position, start }));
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

export function dice(seed) {
  let state = seed * 7919;
  const below = (limit) => (state = (state * 48_271) % (2 ** 31 - 1)) % limit;
  const delay = () => (below(4) ? below(50) : below(1500));
  return { below, delay, pick: (items) => items[below(items.length)] };
}

/** Subscribes in any of the three ways, and notes what must hold once the subscription is ready. */
export function subscriber(server, client, room, { below }) {
  const head = server.logs[room].length;
  const options = [{ after: below(head + 1) }, { last: below(4) }, {}][below(3)];
  const source = client.subscribe(room, options);
  const reader = { room, source, heard: seqs(source, room), after: options.after };
  source.ready.then((ready) => {
    reader.ready = ready;
    reader.latestStart = Math.max(server.logs[room].length - (options.last ?? 0), 0);
    reader.earliestStart = options.last === undefined ? 0 : head - options.last;
  });
  return reader;
}

/** The reader has heard each event once and in order, and none is missing since it was ready. */
export function assertHeard(server, { room, heard, after, closed, ready, earliestStart, latestStart }) {
  if (after === undefined && !closed) {
    assert.equal(ready, true, room);
    assert.ok(heard[0] - 1 <= latestStart && heard[0] - 1 >= earliestStart, `${room} starts at ${heard[0]}`);
  }
  after ??= (heard[0] ?? 1) - 1;
  assert.deepEqual(heard, between(after, closed ? after + heard.length : server.logs[room].length), room);
}
