/**
 * The elements as React components. React sets neither properties nor listeners on a custom element that it hydrates,
 * and React 18 sets them on none, so these do. They do not define the elements: `belfry-client/elements` does.
 */

/** @import { HTMLAttributes, ReactElement } from "react" */
/** @import * as Elements from "./elements.js" */
/** @import { Chat, Message, Notification, Preferences } from "./stores/shapes.js" */
import { createElement, useContext, useEffect, useRef } from "react";
import { Context } from "./react-context.js";

const PROPERTIES = ["token", "client", "labels", "renderCard"];

/**
 * @template {Elements.BelfryInbox | Elements.BelfryPreferences | Elements.BelfryChats | Elements.BelfryChat} Element
 * @template Details The `detail` of each event, by the name of its prop.
 * @typedef {Omit<HTMLAttributes<Element>, "onError"> & Partial<Pick<Element, "client" | "labels" | "token">>
 *   & {url?: string, tenant?: string, "token-url"?: string}
 *   & Listeners<Details & {onState: {state: string}, onError: Error}>} Props
 */

/**
 * @template Details
 * @typedef {{[Name in keyof Details]?: (event: CustomEvent<Details[Name]>) => void}} Listeners
 */

/** @param {string} tag @param {string[]} ownEvents @returns {(props: any) => ReactElement} */
function component(tag, ownEvents) {
  // The prop of "unread-chats" is onUnreadChats.
  const events = new Map(["state", "error", ...ownEvents].map((name) => [`on${name.replace(/(?:^|-)(\w)/g, (_, letter) => letter.toUpperCase())}`, name]));
  return function BelfryElement({ children, className, ...given }) {
    const provided = useContext(Context);
    const props = given.token === undefined && !given["token-url"] ? { client: provided, ...given } : given;
    const element = useRef(/** @type {HTMLElement | null} */ (null));
    const applied = useRef(/** @type {Record<string, any>} */ ({}));
    useEffect(() => {
      const listening = new AbortController();
      for (const [prop, name] of events) {
        element.current?.addEventListener(`belfry:${name}`, (event) => applied.current[prop]?.(event), { signal: listening.signal });
      }
      return () => listening.abort();
    }, []);
    useEffect(() => {
      const changed = PROPERTIES.filter((name) => props[name] !== applied.current[name]);
      applied.current = props;
      for (const name of changed) Object.assign(element.current ?? {}, { [name]: props[name] ?? (name === "labels" ? {} : null) });
    });
    const attributes = Object.entries(props).filter(([name, value]) => !PROPERTIES.includes(name) && !events.has(name) && value !== false);
    return createElement(tag, { ...Object.fromEntries(attributes), class: className, ref: element }, children);
  };
}

/**
 * @typedef {{onNotification: Notification, onOpen: Notification, onUnread: {count: number}, onSaved: Preferences,
 *   onAction: {notification: Notification, action: Notification["actions"][number]}}} InboxDetails
 * @typedef {{types?: string, "push-worker"?: string}} SettingsAttributes
 * @typedef {{onMessage: Message, onMessageAction: {message: Message, action: Message["actions"][number]}}} ChatDetails
 */

/** @type {(props: Props<Elements.BelfryInbox, InboxDetails> & SettingsAttributes & {categories?: string, toasts?: boolean}) => ReactElement} */
export const BelfryInbox = /* @__PURE__ */ component("belfry-inbox", ["notification", "open", "action", "unread", "saved"]);

/** @type {(props: Props<Elements.BelfryPreferences, {onSaved: Preferences}> & SettingsAttributes) => ReactElement} */
export const BelfryPreferences = /* @__PURE__ */ component("belfry-preferences", ["saved"]);

/** @type {(props: Props<Elements.BelfryChats, {onChat: Chat, onUnreadChats: {count: number}}> & {for?: string, badge?: boolean, "chat-id"?: string}) => ReactElement} */
export const BelfryChats = /* @__PURE__ */ component("belfry-chats", ["chat", "unread-chats"]);

/** @type {(props: Props<Elements.BelfryChat, ChatDetails> & Partial<Pick<Elements.BelfryChat, "renderCard">> & {"chat-id"?: string}) => ReactElement} */
export const BelfryChat = /* @__PURE__ */ component("belfry-chat", ["message", "message-action"]);
