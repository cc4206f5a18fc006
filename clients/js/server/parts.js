// A bulk call that is larger than the server takes goes in parts.

const MOST_BYTES = 3_500_000;
const MOST_PASSWORDS = 20;
const SUMMED = ["created", "updated"];

/** Yields at least one part, with how many items of each list came before it. A field that is not split goes into every part. */
export function* split(fields, limits = {}) {
  const names = Object.keys(limits).filter((name) => Array.isArray(fields[name]));
  const byName = (valueOf) => Object.fromEntries(names.map((name) => [name, valueOf(name)]));
  let offsets = byName(() => 0);
  do {
    const taken = byName((name) => fitting(fields[name].slice(offsets[name], offsets[name] + limits[name])));
    yield { fields: { ...fields, ...taken }, offsets };
    offsets = byName((name) => offsets[name] + taken[name].length);
  } while (names.some((name) => offsets[name] < fields[name].length));
}

export function joined(earlier, later) {
  for (const [name, value] of Object.entries(earlier ?? {})) {
    if (Array.isArray(value)) later[name] = value.concat(later[name]);
    else if (SUMMED.includes(name)) later[name] += value;
  }
  return later;
}

/** Translates the paths of an error in a part: `sends.3.type` of the second part is `sends.1003.type` of the caller's list. */
export function inTheWhole(errors, { offsets }) {
  const moved = (path) => path.replace(/^(\w+)\.(\d+)/, (_, name, place) => `${name}.${Number(place) + (offsets[name] ?? 0)}`);
  return Object.fromEntries(Object.entries(errors).map(([path, messages]) => [moved(path), messages]));
}

function fitting(items) {
  let [bytes, passwords] = [0, 0];
  const end = items.findIndex((item, count) => {
    bytes += Buffer.byteLength(JSON.stringify(item ?? null));
    if (item?.password) passwords += 1;
    return count > 0 && (bytes > MOST_BYTES || passwords > MOST_PASSWORDS);
  });
  return end < 0 ? items : items.slice(0, end);
}
