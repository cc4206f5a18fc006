"use client";

/** React hooks over one connection. While a server renders, they give their empty state and call nothing. */

/** @import { ReactElement, ReactNode } from "react" */
/** @import { Frame, Options, Subscription, Viewers } from "./client.js" */
/** @import { ChatFilter } from "./stores/chats.js" */
/** @import { Filter } from "./stores/notifications.js" */
/** @import { Store } from "./stores/store.js" */
import { createElement, useCallback, useContext, useEffect, useMemo, useRef, useState, useSyncExternalStore } from "react";
import { sendUnsent } from "./chat/unsent.js";
import { Belfry } from "./client.js";
import { Context } from "./react-context.js";
import { ChatStore } from "./stores/chat.js";
import { ChatsStore } from "./stores/chats.js";
import { NotificationsStore, UnreadStore } from "./stores/notifications.js";
import { PreferencesStore } from "./stores/preferences.js";
import { tokenFrom } from "./token-url.js";

export { BelfryChat, BelfryChats, BelfryInbox, BelfryPreferences } from "./react-elements.js";

/** @typedef {import("./stores/shapes.js").Notification} Notification */
/** @typedef {import("./stores/shapes.js").Preferences} Preferences */
/** @typedef {import("./stores/shapes.js").Message} Message */
/** @typedef {import("./stores/shapes.js").Chat} Chat */

/**
 * @typedef {object} ProviderProps
 * @property {string} [url] Where Belfry is served. By default, the page's origin.
 * @property {string} [tokenUrl] Your token route.
 * @property {Options["token"]} [token] In place of `tokenUrl`. With neither, Belfry's own cookie is used.
 * @property {string | number | null} [userId] Who is signed in, or null for nobody. A change makes a new connection.
 *   Without it, each new `token` function does, so that one user never stays on as the next.
 * @property {boolean} [guest] Follows open rooms without a login.
 * @property {ReactNode} [children]
 */

const UNHEARD = { viewers: /** @type {Viewers | null} */ (null), refused: false, ready: false };
const never = () => () => {};

/** @param {ProviderProps} props @returns {ReactElement} */
export function BelfryProvider({ url, tokenUrl, token, userId, guest, children }) {
  const hasHydrated = useSyncExternalStore(never, () => true, () => false);
  const login = userId !== undefined && typeof token === "function" ? "function" : token;
  const session = useMemo(() => {
    if (!hasHydrated || (userId === null && !guest)) return null;
    const latest = { token: token ?? (tokenUrl ? tokenFrom(tokenUrl) : undefined) };
    const source = typeof latest.token === "function" ? () => /** @type {Function} */ (latest.token)() : latest.token;
    return { latest, client: new Belfry(guest ? { url, guest } : { url, token: source }) };
  }, [hasHydrated, url, tokenUrl, login, userId, guest]);

  useEffect(() => {
    if (session && token) session.latest.token = token;
  });
  useEffect(() => {
    if (!session) return undefined;
    const client = session.client.connect();
    const stopWaiting = sendUnsent(client);
    return () => {
      stopWaiting();
      client.close();
    };
  }, [session]);
  return createElement(Context.Provider, { value: session?.client ?? null }, children);
}

/** The provider's client. Null on a server, and while nobody is signed in. */
export function useBelfry() {
  const client = useContext(Context);
  if (client === undefined) throw new Error("Belfry's hooks need a <BelfryProvider> above them.");
  return client;
}

/**
 * A new user gets a new store in the same render, so nothing of the last one's is ever drawn.
 * @template {Store<any>} S
 * @param {(client: Belfry | null) => S} make @param {unknown[]} dependencies @returns {[S["state"], S]}
 */
function useStore(make, dependencies) {
  const client = useBelfry();
  const store = useMemo(() => make(client), [client, ...dependencies]);
  return [useSyncExternalStore(store.subscribe, () => store.state, () => store.empty), store];
}

/** @param {Filter} [filter] */
export function useNotifications({ unread, type, category, tenant, archived, snoozed, grouped, group, pageSize } = {}) {
  const filter = { unread, type, category, tenant, archived, snoozed, grouped, group, pageSize };
  const [state, store] = useStore((client) => new NotificationsStore(client, filter), Object.values(filter));
  const { loadMore, markRead, markAllRead, change, takeAction, remove } = store;
  return { ...state, loadMore, markRead, markAllRead, change, takeAction, remove };
}

/** @param {{tenant?: string}} [options] */
export function useUnreadCount({ tenant } = {}) {
  return useStore((client) => new UnreadStore(client, tenant), [tenant])[0].count;
}

/** @param {{tenant?: string}} [options] */
export function usePreferences({ tenant } = {}) {
  const [state, { update }] = useStore((client) => new PreferencesStore(client, tenant), [tenant]);
  return { ...state, update };
}

/** @param {ChatFilter} [filter] */
export function useChats({ tenant, archived, requests, q, pageSize } = {}) {
  const [state, { loadMore }] = useStore(
    (client) => new ChatsStore(client, { tenant, archived, requests, q, pageSize }),
    [tenant, archived, requests, q, pageSize],
  );
  return { ...state, loadMore };
}

/** How many chats have something unread, apart from the muted and the archived. @param {{tenant?: string}} [options] */
export function useUnreadChats({ tenant } = {}) {
  return useChats({ tenant, pageSize: 1 }).unreadChats;
}

/**
 * @param {string | null | undefined} chatId
 * @param {{around?: string}} [options] Opens at a message's id or at "unread", and otherwise at the latest.
 */
export function useChat(chatId, { around } = {}) {
  const [state, store] = useStore((client) => new ChatStore(chatId ? client : null, chatId ?? "", { around }), [chatId, around]);
  const { send, retry, discard, loadMore, loadNewer, showLatest, markRead, setTyping, linkTo } = store;
  const { edit, remove, hide, react, takeAction, stop, update, accept, decline, block } = store;
  const changes = { edit, remove, hide, react, takeAction, stop, update, accept, decline, block };
  const { mayEdit, mayRemove } = store;
  return { ...state, ...changes, mayEdit, mayRemove, send, retry, discard, loadMore, loadNewer, showLatest, markRead, setTyping, linkTo };
}

/**
 * Follows a room while the component is mounted.
 * @param {string | null | undefined} name
 * @param {(frame: Frame) => void} [onEvent] Hears each of its events once. It may be a new function at each render.
 * @param {{after?: number | null, last?: number | null}} [options] The `seq` that your data reflects, or while there is
 *   none, how many of the latest events to start with.
 */
export function useRoom(name, onEvent, { after = null, last = null } = {}) {
  const client = useBelfry();
  // The position outlives a subscription, since React may stop an effect and start it again.
  const room = useMemo(() => ({ after, subscription: /** @type {Subscription | null} */ (null) }), [client, name, after, last]);
  const [heard, setHeard] = useState({ room, ...UNHEARD });
  const listener = useRef(onEvent);
  useEffect(() => void (listener.current = onEvent));
  useEffect(() => {
    if (!client || !name) return undefined;
    const subscription = (room.subscription = client.subscribe(name, room.after === null ? { last } : { after: room.after }));
    const hear = (/** @type {Partial<typeof UNHEARD>} */ news) =>
      setHeard((before) => ({ ...(before.room === room ? before : UNHEARD), ...news, room }));
    subscription.ready.then((ready) => ready && hear({ ready }));
    subscription.on("*", (_, frame) => {
      if (frame.event === "room:unsubscribed") hear({ ...UNHEARD, refused: true });
      if (frame.event === "room:viewers") hear({ viewers: subscription.viewers });
      listener.current?.(frame);
    });
    return () => {
      room.after = subscription.seq;
      subscription.close();
    };
  }, [room]);
  const publish = useCallback(
    (/** @type {string} */ event, /** @type {object} */ data = {}) => room.subscription?.publish(event, data) ?? false,
    [room],
  );
  const { viewers, refused, ready } = heard.room === room ? heard : UNHEARD;
  return { viewers, refused, ready, publish };
}
