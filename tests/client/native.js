// Runs the client and the hooks with only the globals that React Native has, and prints what each render shows.
// Each line of its input names a function of a hook, and gives that function's arguments.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import vm from "node:vm";
import AbortPolyfill from "abort-controller"; // React Native's own is this one.
import React from "react";
import Renderer from "react-test-renderer";

const { url, token, chatId } = JSON.parse(process.argv[2]);
const SOURCE = new URL("../../static/belfry/", import.meta.url);

const context = vm.createContext({
  ...{ console, setTimeout, clearTimeout, setInterval, clearInterval, queueMicrotask },
  ...{ WebSocket, FormData, URL, URLSearchParams, TextEncoder },
  AbortController: AbortPolyfill.AbortController,
  AbortSignal: AbortPolyfill.AbortSignal,
  fetch: (address, options) => fetch(address, { ...options, signal: undefined }),
  navigator: { product: "ReactNative" },
  performance: { now: () => performance.now() },
  crypto: { getRandomValues: (array) => crypto.getRandomValues(array) }, // react-native-get-random-values adds it.
});
vm.runInContext("globalThis.window = globalThis", context);

const react = new vm.SyntheticModule(Object.keys(React), () => Object.entries(React).forEach((pair) => react.setExport(...pair)), { context });
const modules = new Map();

function moduleAt(file) {
  if (!modules.has(file.href)) {
    modules.set(file.href, new vm.SourceTextModule(readFileSync(file, "utf8"), { context, identifier: file.href }));
  }
  return modules.get(file.href);
}

async function load(name) {
  const module = moduleAt(new URL(name, SOURCE));
  await module.link((path, parent) => (path === "react" ? react : moduleAt(new URL(path, parent.identifier))));
  await module.evaluate();
  return module.namespace;
}

await load("react-native.js");
const hooks = await load("react.js");
let actions;

function Screen() {
  const [client, inbox, chat] = [hooks.useBelfry(), hooks.useNotifications(), hooks.useChat(chatId)];
  const { preferences, update } = hooks.usePreferences();
  const [event, setEvent] = React.useState(null);
  hooks.useRoom(`chat:${chatId}`, (frame) => frame.event === "message" && setEvent(frame.data.content));
  actions = { markAllRead: inbox.markAllRead, send: chat.send, update, wake: () => client.wake() };
  const shown = {
    unread: hooks.useUnreadCount(),
    notifications: inbox.notifications.map(({ message }) => message),
    messages: chat.messages.map(({ content }) => content),
    frequency: preferences?.email_frequency,
    event,
  };
  console.log(JSON.stringify(shown));
  return null;
}

const app = React.createElement(hooks.BelfryProvider, { url, token: async () => token, userId: "ada" }, React.createElement(Screen));
const root = Renderer.create(app);
for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...parameters] = JSON.parse(line);
  await actions[name](...parameters);
}
root.unmount();
