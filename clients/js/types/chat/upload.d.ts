export function fetchWithProgress(onProgress: (share: number) => void): typeof fetch;
