// One real client, steered by JSON lines on standard input. It writes all that it hears to standard output.
import { createInterface } from "node:readline";
import { compileFunction } from "node:vm";
import { Belfry } from "../../static/belfry/client.js";

const { issuer, blocked: blockedAtFirst, ...options } = JSON.parse(process.argv[2]);
const record = (kind, value) => console.log(JSON.stringify({ kind, value }));
let blocked = blockedAtFirst;
let socket;

class WatchedSocket extends WebSocket {
  constructor(url) {
    // The server refuses a handshake on any other path, as a proxy without WebSocket support would.
    super(blocked ? `${url}-blocked` : url);
    socket = this;
    this.addEventListener("message", ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.event === "error") record("refusal", frame.data);
    });
  }
}

async function watchedFetch(url, init) {
  const response = await fetch(url, init);
  if (!response.ok) record("refusal", { status: response.status, ...(await response.clone().json()).error });
  return response;
}

async function token() {
  const response = await fetch(issuer.url, { method: "POST", headers: { Authorization: `Bearer ${issuer.key}` } });
  if (response.status >= 400 && response.status < 500) return null;
  const { access } = await response.json();
  record("token", true);
  return access;
}

const client = new Belfry({ token: issuer && token, WebSocket: WatchedSocket, fetch: watchedFetch, ...options });
client.on("*", (_, frame) => record("frame", frame));
for (const event of ["state", "unread", "auth:required", "replaced"]) client.on(event, (data) => record(event, data));

const subscriptions = new Map();
const helpers = {
  block(value) {
    blocked = value;
    if (blocked) socket.close();
  },
  subscribe(label, room, after) {
    subscriptions.set(label, client.subscribe(room, { after }));
    subscriptions.get(label).on("*", (_, frame) => record(label, frame));
  },
  publish: (label, ...event) => subscriptions.get(label).publish(...event),
  unsubscribe: (label) => subscriptions.get(label).close(),
  /** Runs a page's code from the manual. */
  run(code) {
    const page = {
      belfry: client,
      show: (value) => record("shown", value),
      save: (value) => record("saved", value),
      onDrop: (listener) => (helpers.drop = listener),
    };
    compileFunction(code, Object.keys(page))(...Object.values(page));
  },
  position: () => ({ cursors: client.cursors, epoch: client.epoch }),
};

client.connect();
for await (const line of createInterface({ input: process.stdin })) {
  const [method, ...parameters] = JSON.parse(line);
  try {
    record("answer", { result: (await (method in helpers ? helpers : client)[method](...parameters)) ?? null });
  } catch (error) {
    record("answer", { error: { ...error, message: error.message } });
  }
}
// Nothing calls `process.exit`: a closed client must let Node end by itself.
client.close();
