/** @param {string} stamp @param {string | undefined} language */
export function ago(stamp: string, language: string | undefined): string;
export namespace ENGLISH {
    let title: string;
    let bell: string;
    let all: string;
    let unread: string;
    let snoozed: string;
    let archived: string;
    let settings: string;
    let back: string;
    let options: string;
    let markUnread: string;
    let archive: string;
    let unarchive: string;
    let snoozeHour: string;
    let snoozeMorning: string;
    let snoozeWeek: string;
    let until: string;
    let members: string;
    let wasArchived: string;
    let wasSnoozed: string;
    let undo: string;
    let dismiss: string;
    let readAll: string;
    let read: string;
    let more: string;
    let loading: string;
    let empty: string;
    let emptyUnread: string;
    let emptyCategory: string;
    let emptySnoozed: string;
    let emptyArchived: string;
    let emptyGroup: string;
    let alreadyChosen: string;
    let failed: string;
    let retry: string;
    let reconnecting: string;
    let unauthorized: string;
}
export namespace LANGUAGES {
    export { ENGLISH as en };
    export { GERMAN as de };
}
export function moment(stamp: string, language: string | undefined): string;
export type Words = typeof ENGLISH;
/** @typedef {typeof ENGLISH} Words */
/** @type {Words} */
declare const GERMAN: Words;
export {};
