// A client on a fake clock, whose sockets and HTTP calls the test answers by hand.
import { Belfry } from "../../static/belfry/client.js";

const settle = () => new Promise((resolve) => setImmediate(resolve));

export const ME = "user:7";
export const stored = (room, seq, event = "note", data = {}) => ({ event, room, seq, data });
export const notice = (event, room, data) => ({ event, room, data: { room, ...data } });
export const joined = (rooms = {}, more = {}) => ({
  user_id: "7",
  epoch: "first",
  unread_count: 0,
  refused: [],
  rooms: { [ME]: 0, ...rooms },
  ...more,
});
export const polled = (events = [], rooms = {}, more = {}) => ({ body: { events, ...joined(rooms, more) } });
export const refusal = (status, code, headers) => ({ status, headers, body: { error: { code, message: code } } });
export const gaps = (items) => items.slice(1).map((item, index) => item.at - items[index].at);

/** Collects the `seq` of each stored event that a client or a subscription hears. */
export function seqs(source, room) {
  const heard = [];
  source.on("*", (_, frame) => frame.seq && (!room || frame.room === room) && heard.push(frame.seq));
  return heard;
}

export function collect(source, event) {
  const heard = [];
  source.on(event, (data) => heard.push(data));
  return heard;
}

export function useFakeClock(t) {
  const timers = new Set();
  let now = 0;
  t.mock.method(Date, "now", () => now);
  t.mock.method(globalThis, "clearTimeout", (timer) => timers.delete(timer));
  t.mock.method(globalThis, "setTimeout", (action, ms = 0) => {
    const timer = { action, at: now + (ms < 2 ** 31 ? Math.max(ms, 0) : 1) };
    timers.add(timer);
    return timer;
  });
  // Promises settle between timers, as they do on a real clock.
  async function pass(ms = 0) {
    const end = now + ms;
    for (;;) {
      await settle();
      const [next] = [...timers].sort((a, b) => a.at - b.at);
      if (!next || next.at > end) break;
      timers.delete(next);
      now = next.at;
      next.action();
    }
    now = end;
  }
  return { timers, pass };
}

export function stage(t, options = {}) {
  const world = {
    ...useFakeClock(t),
    sockets: [],
    calls: [],
    random: 0,
    /** Whether new sockets fail at once. Otherwise they hang until the test opens them. */
    blocked: false,
    http: () => Promise.reject(new TypeError("fetch failed")),
    get socket() {
      return this.sockets.at(-1);
    },
    async accept(rooms, more) {
      await world.pass();
      world.socket.onopen();
      const link = { connection_id: `c${world.sockets.length}`, ping_interval: 3600, ping_timeout: 5 };
      await world.say({ event: "connected", data: joined(rooms, { ...link, ...more }) });
    },
    async say(...frames) {
      for (const frame of frames) world.socket.onmessage({ data: JSON.stringify(frame) });
      await world.pass();
    },
    async drop(code = 1006) {
      world.socket.onclose({ code });
      await world.pass();
    },
    frames: (event) => world.socket.sent.filter((frame) => frame.event === event),
    sent: (event) => world.frames(event).map((frame) => frame.data),
    answer: (event, data = {}, kind = "ok") => world.say({ event: kind, id: world.frames(event).at(-1).id, data }),
    async confirm(room, seq) {
      await world.say(notice("room:subscribed", room, { seq }));
      await world.answer("subscribe:room");
    },
  };
  t.mock.method(Math, "random", () => world.random);

  class Socket {
    sent = [];
    closed = false;
    at = Date.now();
    constructor(url) {
      this.url = url;
      world.sockets.push(this);
      if (world.blocked) queueMicrotask(() => this.onclose({ code: 1006 }));
    }
    send(text) {
      this.sent.push({ ...JSON.parse(text), at: Date.now(), bytes: Buffer.byteLength(text) });
    }
    close() {
      this.closed = true;
    }
  }

  async function fetch(url, init) {
    const call = { ...init, url, at: Date.now(), json: typeof init.body === "string" && JSON.parse(init.body) };
    world.calls.push(call);
    const aborted = new Promise((_, reject) => init.signal.addEventListener("abort", reject));
    const { status = 200, headers, body, text = JSON.stringify(body) } = await Promise.race([world.http(call), aborted]);
    return { status, ok: status < 300, headers: new Headers(headers), text: async () => text ?? "" };
  }

  let issued = 0;
  const token = () => `t${++issued}`;
  world.client = new Belfry({ url: "http://127.0.0.1:8000", token, WebSocket: Socket, fetch, ...options });
  world.states = collect(world.client, "state");
  return world;
}

export async function connected(t, { rooms, greeting, ...options } = {}) {
  const world = stage(t, options);
  world.client.connect();
  await world.accept(rooms, greeting);
  return world;
}
