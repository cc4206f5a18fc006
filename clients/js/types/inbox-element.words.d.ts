/** @param {string} stamp @param {string | undefined} language */
export function ago(stamp: string, language: string | undefined): string;
export namespace ENGLISH {
    let title: string;
    let bell: string;
    let all: string;
    let unread: string;
    let readAll: string;
    let read: string;
    let more: string;
    let loading: string;
    let empty: string;
    let emptyUnread: string;
    let failed: string;
    let retry: string;
    let reconnecting: string;
    let unauthorized: string;
}
export namespace LANGUAGES {
    export { ENGLISH as en };
    export { GERMAN as de };
}
/** @type {typeof ENGLISH} */
declare const GERMAN: typeof ENGLISH;
export {};
