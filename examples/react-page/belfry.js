// What the backend tells Belfry. The API key stays here, and never goes to a browser.

import { BelfryServer } from "belfry-client/server";

const belfry = new BelfryServer({ url: process.env.BELFRY_URL, apiKey: process.env.BELFRY_API_KEY });

export async function prepare(users) {
  for (const [id, name] of users) await belfry.users.put(id, { display_name: name, email: `${id}@example.com` });
  await belfry.rooms.put("shop:sales", { visibility: "public" });
  await belfry.types.put("order", { label: "New orders", template: "{actor} ordered a {data.product}" });
  const email = { subject: "Your receipt", html: "<p>{{ data.product }}: ${{ data.price }}</p>" };
  const template = "Thank you for ordering a {data.product}";
  await belfry.types.put("receipt", { label: "Receipts", template, email, channels: ["in_app", "email"], required: true });
}

export const tokenFor = async (user, session) => ({ access: (await belfry.users.token(user, { session })).access });
export const logOut = (user, session) => belfry.users.revokeTokens(user, { session });

export async function announce({ id, buyer, seller, product, price }) {
  const chat = await belfry.chats.create({ key: `order-${id}`, members: [buyer, seller] });
  const about = { entity: { type: "order", id }, data: { product, price, chat_id: chat.id } };
  await belfry.notify({ type: "order", actor: buyer, recipients: [seller], ...about });
  await belfry.notify({ type: "receipt", recipients: [buyer], ...about });
  await belfry.rooms.publish("shop:sales", { event: "sold", data: { product } });
}
