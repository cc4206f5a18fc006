import type { IncomingMessage } from "node:http";
import { BelfryError, BelfryServer, type Models, verifyWebhook } from "../../clients/js/server/index.js";

const belfry = new BelfryServer({ url: "http://127.0.0.1:8000", apiKey: "key", retries: 0 });

interface Order {
  product: string;
}

export async function uses(order: Order, request: IncomingMessage, fetched: Request) {
  const user: Models.User = await belfry.users.put(7, { display_name: "Ada", email: null });
  const send = { type: "like", recipients: [user.id, 8, { email: "guest@example.org" }], data: order };
  const id: string = await belfry.notify({ ...send, send_at: new Date() }, { idempotencyKey: "a" });
  await belfry.rooms.changeMembers("board:1", { add: [7] });
  for await (const notification of belfry.onBehalfOf(7).notifications.list({ unread: true })) notification.message.trim();
  verifyWebhook(Buffer.from(""), request.headers, "secret").data.user;
  verifyWebhook(await fetched.text(), fetched.headers, "secret").id;
  await belfry.sends.cancel(id).catch((error) => error instanceof BelfryError && error.fields.type);
}

export async function mistakes() {
  // @ts-expect-error There is no such resource.
  belfry.user.get(7);
  // @ts-expect-error There is no such method.
  belfry.rooms.change_members("board:1");
  // @ts-expect-error The id is missing.
  belfry.users.get();
  // @ts-expect-error The field is `recipients`.
  belfry.notify({ type: "like", recipient: [7] });
  // @ts-expect-error A send has a type.
  belfry.notifications.sendMany({ sends: [{ recipients: [7] }] });
  // @ts-expect-error The field of an action is `label`.
  belfry.notify({ type: "like", actions: [{ id: "a", label: "A", lable: "A" }] });
  // @ts-expect-error There is no such visibility.
  belfry.rooms.put("board:1", { visibility: "secret" });
  // @ts-expect-error There is no such query parameter.
  belfry.sends.list({ limti: 1 });
  // @ts-expect-error The answer has `access`.
  (await belfry.users.token(7)).token;
  // @ts-expect-error A PUT takes no key.
  belfry.users.put(7, {}, { idempotencyKey: "a" });
}
