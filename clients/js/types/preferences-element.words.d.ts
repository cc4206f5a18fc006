export namespace LANGUAGES {
    export { en };
    export { de };
}
declare namespace en {
    let title: string;
    let type: string;
    let in_app: string;
    let push: string;
    let email: string;
    let sms: string;
    let slack: string;
    let required: string;
    let in_app_enabled: string;
    let push_content: string;
    let read_receipts: string;
    let email_frequency: string;
    let immediate: string;
    let daily: string;
    let weekly: string;
    let never: string;
    let quiet_hours_start: string;
    let quiet_hours_end: string;
    let timezone: string;
    let useZone: string;
    let pushOff: string;
    let pushEnable: string;
    let pushBlocked: string;
    let pushUnsupported: string;
    let pushInstall: string;
    let pushFailed: string;
    let pushNoDevice: string;
    let waiting: string;
    let loading: string;
    let saved: string;
    let notSaved: string;
    let sameHours: string;
    let failed: string;
    let reconnecting: string;
    let unauthorized: string;
}
/** @type {typeof en} */
declare const de: typeof en;
export {};
