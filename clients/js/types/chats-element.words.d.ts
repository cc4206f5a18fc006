export namespace LANGUAGES {
    export { en };
    export { de };
}
export type Words = typeof en & Record<string, string>;
declare namespace en {
    let title: string;
    let all: string;
    let requests: string;
    let archived: string;
    let search: string;
    let more: string;
    let unreadChats: string;
    let unread: string;
    let muted: string;
    let you: string;
    let onlyYou: string;
    let erased: string;
    let message: string;
    let noMessages: string;
    let deleted: string;
    let folded: string;
    let loading: string;
    let empty: string;
    let noMatch: string;
    let failed: string;
    let reconnecting: string;
    let unauthorized: string;
}
/** @type {typeof en} */
declare const de: typeof en;
export {};
