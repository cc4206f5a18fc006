/** @type {string[][][]} */
export const GROUPS: string[][][];
