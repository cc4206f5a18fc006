/** @typedef {{text: keyof Words, offer?: keyof Words, run?: () => unknown}} Notice How the last change went, and what its button does. */
/** @extends {BelfryElement<Words>} */
export class BelfryInbox extends BelfryElement<{
    title: string;
    bell: string;
    all: string;
    unread: string;
    snoozed: string;
    archived: string;
    settings: string;
    back: string;
    options: string;
    markUnread: string;
    archive: string;
    unarchive: string;
    snoozeHour: string;
    snoozeMorning: string;
    snoozeWeek: string;
    until: string;
    members: string;
    wasArchived: string;
    wasSnoozed: string;
    undo: string;
    dismiss: string;
    readAll: string;
    read: string;
    more: string;
    loading: string;
    empty: string;
    emptyUnread: string;
    emptyCategory: string;
    emptySnoozed: string;
    emptyArchived: string;
    emptyGroup: string;
    alreadyChosen: string;
    failed: string;
    retry: string;
    reconnecting: string;
    unauthorized: string;
}> {
    constructor();
    #private;
}
/**
 * How the last change went, and what its button does.
 */
export type Notice = {
    text: keyof Words;
    offer?: keyof Words;
    run?: () => unknown;
};
import { BelfryElement } from "./elements/base.js";
import type { Words } from "./inbox-element.words.js";
