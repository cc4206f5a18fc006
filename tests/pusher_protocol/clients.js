// The unmodified pusher-js on a Belfry on loopback, with Pusher's Node library as its backend.
import { setTimeout as sleep } from "node:timers/promises";
import Backend from "pusher";
import pusherJs from "pusher-js";

const Pusher = pusherJs.Pusher ?? pusherJs;
const PATIENCE = 60_000;

export function backendOf({ id, key, secret, port }) {
  const encryptionMasterKeyBase64 = Buffer.alloc(32, 7).toString("base64");
  return new Backend({ appId: id, key, secret, host: "127.0.0.1", port, encryptionMasterKeyBase64 });
}

export function clientOf(app, user, port = app.port) {
  const backend = backendOf(app);
  const member = (name) => (name.startsWith("presence-") ? { user_id: user.id, user_info: user.user_info } : undefined);
  return new Pusher(app.key, {
    cluster: "",
    wsHost: "127.0.0.1",
    wsPort: port,
    forceTLS: false,
    enabledTransports: ["ws"],
    channelAuthorization: {
      customHandler: ({ socketId, channelName }, done) => done(null, backend.authorizeChannel(socketId, channelName, member(channelName))),
    },
    userAuthentication: { customHandler: ({ socketId }, done) => done(null, backend.authenticateUser(socketId, user)) },
  });
}

export async function until(condition) {
  const deadline = Date.now() + PATIENCE;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`This never came true: ${condition}`);
    await sleep(10);
  }
}
