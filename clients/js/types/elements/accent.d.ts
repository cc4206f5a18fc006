/** Darkens it for a light page and lightens it for a dark one, only as far as needed. @param {string} hex As #rgb or #rrggbb. */
export function readableAccent(hex: string): string;
