// A crowd of the real client. Each starts on one server, and finds the other when that is gone, as behind a proxy.
import { once } from "node:events";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";

import { Belfry } from "../static/belfry/client.js";

const ARRIVALS_A_SECOND = 400;
const PATIENCE = 120_000;
const [line] = await once(createInterface({ input: process.stdin }), "line");
const { first, url, tokens } = JSON.parse(line);
let target = first;

class Routed extends WebSocket {
  constructor(address) {
    super(target ?? address, { perMessageDeflate: false });
    this.on("error", () => {}); // a close follows
  }
}

async function until(condition) {
  const deadline = Date.now() + PATIENCE;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error("The clients did not all connect.");
    await sleep(100);
  }
}

const clients = [];
for (const token of tokens) {
  clients.push(new Belfry({ url, token, cursors: { "post:1": null }, WebSocket: Routed }));
  clients.at(-1).connect();
  if (clients.length % 20 === 0) await sleep(20_000 / ARRIVALS_A_SECOND);
}
await until(() => clients.every((client) => client.state === "connected"));
const earlier = clients.map((client) => client.connectionId);
target = null;
console.log("connected");
await until(() => clients.every((client, index) => client.state === "connected" && client.connectionId !== earlier[index]));
console.log("back");
