// Runs one flow on the real libraries. test_libraries.py gives it the flow's name and an app.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";

import { resumable } from "../../static/belfry/pusher.js";
import { backendOf, clientOf, until } from "./clients.js";

const app = JSON.parse(process.argv[3]);
const backend = backendOf(app);
const next = (emitter, event) => new Promise((resolve) => emitter.bind(event, (...given) => resolve(given)));

async function subscribed(pusher, name) {
  const channel = pusher.subscribe(name);
  await until(() => channel.subscribed);
  return channel;
}

// It passes bytes on until it is cut, which it does in the middle of what the server sends next.
async function relay() {
  const link = { cutting: false };
  const server = net.createServer((near) => {
    const far = net.connect(app.port, "127.0.0.1");
    near.pipe(far);
    far.on("data", (chunk) => {
      if (!link.cutting) return void near.write(chunk);
      link.cutting = false;
      near.end(chunk.subarray(0, chunk.length - 5));
      far.destroy();
    });
    for (const side of [near, far]) side.on("error", () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(link, { port: server.address().port });
}

const flows = {
  async everything() {
    const ada = clientOf(app, { id: "ada", user_info: { name: "Ada" }, watchlist: ["ben"] });
    const ben = clientOf(app, { id: "ben", user_info: { name: "Ben" } }, app.otherPort);
    for (const name of ["news", "private-a", "private-encrypted-a"]) {
      const heard = next(await subscribed(ada, name), "said");
      await backend.trigger(name, "said", { text: "Hällo" });
      assert.deepEqual((await heard)[0], { text: "Hällo" });
    }

    await next(ada.subscribe("cache-a"), "pusher:cache_miss");
    await backend.triggerBatch([{ channel: "cache-a", name: "price", data: { cents: 5 } }]);
    assert.deepEqual((await next(ben.subscribe("cache-a"), "price"))[0], { cents: 5 });

    const adas = await subscribed(ada, "presence-a");
    const added = next(adas, "pusher:member_added");
    const bens = await subscribed(ben, "presence-a");
    assert.deepEqual((await added)[0], { id: "ben", info: { name: "Ben" } });
    assert.deepEqual([bens.members.count, bens.members.me.id, bens.members.get("ada").info], [2, "ben", { name: "Ada" }]);
    bens.trigger("client-typing", { on: true });
    assert.deepEqual(await next(adas, "client-typing"), [{ on: true }, { user_id: "ben" }]);
    const listed = await backend.get({ path: "/channels", params: { filter_by_prefix: "presence-", info: "user_count" } });
    assert.deepEqual(await listed.json(), { channels: { "presence-a": { user_count: 2 } } });

    ada.signin();
    assert.deepEqual((await next(ada.user.watchlist, "offline"))[0].user_ids, ["ben"]);
    ben.signin();
    assert.deepEqual((await next(ada.user.watchlist, "online"))[0].user_ids, ["ben"]);
    await until(() => ben.user.serverToUserChannel?.subscribed);
    const personal = next(ben.user, "hello");
    await backend.sendToUser("ben", "hello", { n: 1 });
    assert.deepEqual((await personal)[0], { n: 1 });

    await backend.terminateUserConnections("ben");
    await until(() => ben.connection.state === "disconnected" && adas.members.count === 1);
  },

  async recovery() {
    const names = ["private-a", "presence-a", "#server-to-user-ada"];
    const links = [await relay(), await relay()];
    const [helped, plain] = links.map((link) => clientOf(app, { id: "ada" }, link.port));
    resumable(helped).signin();
    const got = { plain: [], left: [], ...Object.fromEntries(names.map((name) => [name, []])) };
    for (const name of names.slice(0, 2)) (await subscribed(helped, name)).bind("n", ({ n }) => got[name].push(n));
    helped.user.bind("n", ({ n }) => got[names[2]].push(n));
    (await subscribed(plain, names[0])).bind("n", ({ n }) => got.plain.push(n));
    await until(() => helped.user.serverToUserChannel?.subscribed);

    // What is said in a channel while the page has left it is not for the page.
    await subscribed(helped, "left");
    helped.unsubscribe("left");
    const sent = [];
    for (let drop = 0; drop < 3; drop++) {
      const earlier = [helped, plain].map((pusher) => pusher.connection.socket_id);
      for (let count = 0; count < 20; count++) {
        if (count === 5) for (const link of links) link.cutting = true;
        if (count === 10) await until(() => links.every((link) => !link.cutting));
        await backend.trigger(names.slice(0, 2).concat(drop ? [] : "left"), "n", { n: sent.length });
        await backend.sendToUser("ada", "n", { n: sent.length });
        sent.push(sent.length);
      }
      if (!drop) helped.subscribe("left").bind("n", ({ n }) => got.left.push(n));
      await until(() => [helped, plain].every((pusher) => !earlier.includes(pusher.connection.socket_id) && pusher.channel(names[0]).subscribed));
    }

    await until(() => names.every((name) => got[name].length >= sent.length) && helped.channel("left").subscribed);
    await backend.trigger("left", "n", { n: "marker" });
    await until(() => got.left.length);
    for (const name of names) assert.deepEqual(got[name], sent);
    assert.deepEqual(got.left, ["marker"]);
    assert.ok(got.plain.length < sent.length, "The drops must cost a plain client something.");
  },
};

await flows[process.argv[2]]();
process.exit(0);
