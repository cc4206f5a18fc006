/**
 * Makes a `fetch` that tells how much of its body has left, from 0 to 1. The browser's own cannot.
 * @param {(share: number) => void} onProgress @returns {typeof fetch}
 */
export const fetchWithProgress = (onProgress) => (url, { method = "POST", headers, body, signal } = {}) =>
  new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, String(url));
    new Headers(headers).forEach((value, name) => request.setRequestHeader(name, value));
    request.upload.onprogress = ({ loaded, total }) => total && onProgress(loaded / total);
    request.onerror = request.onabort = () => reject(new TypeError("The upload was broken off."));
    request.onload = () => resolve(new Response(request.response || null, { status: request.status }));
    signal?.addEventListener("abort", () => request.abort());
    request.send(/** @type {FormData} */ (body));
  });
