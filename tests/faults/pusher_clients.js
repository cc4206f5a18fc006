// A crowd of the unmodified pusher-js. It answers each line on standard input with the state of all.
import { createInterface } from "node:readline";

import { resumable } from "../../static/belfry/pusher.js";
import { clientOf } from "../pusher_protocol/clients.js";

const { app, plans } = JSON.parse(process.argv[2]);

const clients = plans.map(({ id, kind, port, channel }) => {
  const pusher = clientOf(app, { id }, port);
  const client = { id, pusher, numbers: [], hall: pusher.subscribe("presence-hall"), own: pusher.subscribe(channel) };
  if (kind === "resumable") resumable(pusher);
  // Its user shuts the laptop just as the server dies, so nobody ever says that they have left.
  if (kind === "doomed") pusher.connection.bind("state_change", ({ previous }) => previous === "connected" && setTimeout(() => pusher.disconnect()));
  client.own.bind("n", ({ n }) => client.numbers.push(n)).bind("belfry:reset", () => client.numbers.push("reset"));
  return client;
});

for await (const line of createInterface({ input: process.stdin })) {
  const states = clients.map(({ id, numbers, hall, own }) => [
    id,
    { subscribed: hall.subscribed && own.subscribed, members: Object.keys(hall.members.members), numbers: line === "all" ? numbers : numbers.slice(-1) },
  ]);
  console.log(JSON.stringify(Object.fromEntries(states)));
}
process.exit(0);
