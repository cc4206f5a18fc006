// Stands in for your backend. It believes a cookie that the page sets, where yours has a real login.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import * as belfry from "./belfry.js";

const USERS = new Map([["ada", "Ada"], ["sam", "Sam"]]);
const PAGE = readFileSync("index.html", "utf8").replace("$URL", process.env.BELFRY_URL);
const JSON_TYPE = "application/json";

async function answer({ method, url, headers }) {
  if (url === "/" || url.startsWith("/chats/")) return [200, "text/html", PAGE];
  if (url === "/main.js") return [200, "text/javascript", readFileSync(".data/main.js")];
  const [, user, session] = /(?:^|; )login=(\w+)\.([\w-]+)/.exec(headers.cookie ?? "") ?? [];
  if (url === "/logout" && method === "POST") {
    if (USERS.has(user)) await belfry.logOut(user, session);
    return [200, JSON_TYPE, "{}"];
  }
  if (!USERS.has(user)) return [401, JSON_TYPE, "{}"];
  if (url === "/token") return [200, JSON_TYPE, JSON.stringify(await belfry.tokenFor(user, session))];
  if (url !== "/orders" || method !== "POST") return [404, JSON_TYPE, "{}"];
  await belfry.announce({ id: randomUUID(), buyer: user, seller: "sam", product: "Handbell", price: "24.00" });
  return [201, JSON_TYPE, "{}"];
}

await belfry.prepare(USERS);
const port = process.env.PORT ?? 3000;
createServer(async (request, response) => {
  const [status, type, body] = await answer(request).catch((error) => {
    if (error.code === "session_ended") return [401, JSON_TYPE, "{}"];
    console.error(error);
    return [503, JSON_TYPE, "{}"];
  });
  response.writeHead(status, { "Content-Type": `${type}; charset=utf-8` }).end(body);
}).listen(port, "127.0.0.1", () => console.log(`Open http://localhost:${port}`));
