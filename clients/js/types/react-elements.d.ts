/**
 * @typedef {{onNotification: Notification, onOpen: Notification, onUnread: {count: number}, onSaved: Preferences,
 *   onAction: {notification: Notification, action: Notification["actions"][number]}}} InboxDetails
 * @typedef {{types?: string, "push-worker"?: string}} SettingsAttributes
 * @typedef {{onMessage: Message, onMessageAction: {message: Message, action: Message["actions"][number]}}} ChatDetails
 */
/** @type {(props: Props<Elements.BelfryInbox, InboxDetails> & SettingsAttributes & {categories?: string, toasts?: boolean}) => ReactElement} */
export const BelfryInbox: (props: Props<Elements.BelfryInbox, InboxDetails> & SettingsAttributes & {
    categories?: string;
    toasts?: boolean;
}) => ReactElement;
/** @type {(props: Props<Elements.BelfryPreferences, {onSaved: Preferences}> & SettingsAttributes) => ReactElement} */
export const BelfryPreferences: (props: Props<Elements.BelfryPreferences, {
    onSaved: Preferences;
}> & SettingsAttributes) => ReactElement;
/** @type {(props: Props<Elements.BelfryChats, {onChat: Chat, onUnreadChats: {count: number}}> & {for?: string, badge?: boolean, "chat-id"?: string}) => ReactElement} */
export const BelfryChats: (props: Props<Elements.BelfryChats, {
    onChat: Chat;
    onUnreadChats: {
        count: number;
    };
}> & {
    for?: string;
    badge?: boolean;
    "chat-id"?: string;
}) => ReactElement;
/** @type {(props: Props<Elements.BelfryChat, ChatDetails> & Partial<Pick<Elements.BelfryChat, "renderCard">> & {"chat-id"?: string}) => ReactElement} */
export const BelfryChat: (props: Props<Elements.BelfryChat, ChatDetails> & Partial<Pick<Elements.BelfryChat, "renderCard">> & {
    "chat-id"?: string;
}) => ReactElement;
export type Props<Element extends Elements.BelfryInbox | Elements.BelfryPreferences | Elements.BelfryChats | Elements.BelfryChat, Details> = Omit<HTMLAttributes<Element>, "onError"> & Partial<Pick<Element, "client" | "labels" | "token">> & {
    url?: string;
    tenant?: string;
    "token-url"?: string;
} & Listeners<Details & {
    onState: {
        state: string;
    };
    onError: Error;
}>;
export type Listeners<Details> = { [Name in keyof Details]?: (event: CustomEvent<Details[Name]>) => void; };
export type InboxDetails = {
    onNotification: Notification;
    onOpen: Notification;
    onUnread: {
        count: number;
    };
    onSaved: Preferences;
    onAction: {
        notification: Notification;
        action: Notification["actions"][number];
    };
};
export type SettingsAttributes = {
    types?: string;
    "push-worker"?: string;
};
export type ChatDetails = {
    onMessage: Message;
    onMessageAction: {
        message: Message;
        action: Message["actions"][number];
    };
};
import type * as Elements from "./elements.js";
import type { ReactElement } from "react";
import type { Preferences } from "./stores/shapes.js";
import type { Chat } from "./stores/shapes.js";
import type { HTMLAttributes } from "react";
import type { Notification } from "./stores/shapes.js";
import type { Message } from "./stores/shapes.js";
