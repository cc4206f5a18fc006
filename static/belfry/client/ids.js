let made = 0;

/** An id that is unique but no secret. React Native has no `crypto`. */
export function newId() {
  return [Math.random(), Math.random(), ++made].map((part) => part.toString(36).replace("0.", "")).join("-");
}
