// What the backend tells Belfry. The API key stays here, and never goes to a browser.

async function call(method, path, body = {}) {
  const headers = { Authorization: `Bearer ${process.env.BELFRY_API_KEY}`, "Content-Type": "application/json" };
  const response = await fetch(`${process.env.BELFRY_URL}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.status === 204 ? null : response.json();
}

export async function prepare(users) {
  for (const [id, name] of users) await call("PUT", `/users/${id}`, { display_name: name, email: `${id}@example.com` });
  await call("PUT", "/rooms/shop:sales", { visibility: "public" });
  await call("PUT", "/types/order", { label: "New orders", template: "{actor} ordered a {data.product}" });
  const email = { subject: "Your receipt", html: "<p>{{ data.product }}: ${{ data.price }}</p>" };
  const template = "Thank you for ordering a {data.product}";
  await call("PUT", "/types/receipt", { label: "Receipts", template, email, channels: ["in_app", "email"], required: true });
}

export const tokenFor = async (user, session) => ({ access: (await call("POST", `/users/${user}/tokens`, { session })).access });
export const logOut = (user, session) => call("DELETE", `/users/${user}/tokens?session=${session}`);

export async function announce({ id, buyer, seller, product, price }) {
  const chat = await call("POST", "/chats", { key: `order-${id}`, members: [buyer, seller] });
  const about = { entity: { type: "order", id }, data: { product, price, chat_id: chat.id } };
  await call("POST", "/notifications", { type: "order", actor: buyer, recipients: [seller], ...about });
  await call("POST", "/notifications", { type: "receipt", recipients: [buyer], ...about });
  await call("POST", "/rooms/shop:sales/events", { event: "sold", data: { product } });
}
