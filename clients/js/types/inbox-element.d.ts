/** @extends {BelfryElement<typeof LANGUAGES.en>} */
export class BelfryInbox extends BelfryElement<{
    title: string;
    bell: string;
    all: string;
    unread: string;
    readAll: string;
    read: string;
    more: string;
    loading: string;
    empty: string;
    emptyUnread: string;
    failed: string;
    retry: string;
    reconnecting: string;
    unauthorized: string;
}> {
    constructor();
    #private;
}
import { BelfryElement } from "./elements/base.js";
