// Hundreds of the real client in one process. Each line on standard input is answered with their status.
import { once } from "node:events";
import { createWriteStream, readFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";

import { Belfry } from "../../static/belfry/client.js";

const { url, people, record } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const file = createWriteStream(record);
const write = (...fields) => file.write(`${JSON.stringify(fields)}\n`);

// The client drops repeats, so the server's own order is watched beneath it.
function watched(userId) {
  return class extends WebSocket {
    constructor(address) {
      super(address);
      const last = new Map();
      this.addEventListener("message", ({ data }) => {
        const { event, room, seq } = JSON.parse(data);
        if (event === "room:reset" || event === "room:subscribed") last.delete(room);
        if (seq === undefined) return;
        if (last.has(room) && seq !== last.get(room) + 1) write(userId, room, seq, "!wire", last.get(room), null);
        last.set(room, seq);
      });
    }
  };
}

const since = new Map();
const clients = people.map(({ id, token, cursors }) => {
  const client = new Belfry({ url, token, cursors, WebSocket: watched(id) });
  client.on("*", (data, { event, room, seq }) => {
    if (seq !== undefined) write(id, room, seq, event, data.message ?? data.mark ?? data.id ?? null, data.content ?? null);
  });
  client.on("state", () => {
    if (client.state === "connected") since.set(client, Date.now() / 1000);
  });
  client.connect();
  return client;
});

const lines = createInterface({ input: process.stdin });
lines.on("line", () => {
  const status = clients.map((client, index) => [
    people[index].id,
    { state: client.state, cursors: client.cursors, unread: client.unreadCount, since: since.get(client) },
  ]);
  console.log(JSON.stringify(Object.fromEntries(status)));
});
await once(lines, "close");
for (const client of clients) client.close();
file.end(() => process.exit(0));
