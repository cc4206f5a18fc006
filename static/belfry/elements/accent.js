/** A tenant has one accent colour, which must be readable on both a light and a dark surface. */

// At these luminances, text has a contrast of at least 4.5 to 1 on the default surfaces and their tinted rows.
const BRIGHTEST_ON_LIGHT = 0.15;
const DARKEST_ON_DARK = 0.33;
const STEP = 0.02;

/** Darkens it for a light page and lightens it for a dark one, only as far as needed. @param {string} hex As #rgb or #rrggbb. */
export function readableAccent(hex) {
  const digits = hex.length === 4 ? hex.replace(/\w/g, "$&$&") : hex;
  const colour = [1, 3, 5].map((start) => parseInt(digits.slice(start, start + 2), 16));
  const onLight = mixUntil(colour, 0, (mixed) => luminance(mixed) <= BRIGHTEST_ON_LIGHT);
  const onDark = mixUntil(colour, 255, (mixed) => luminance(mixed) >= DARKEST_ON_DARK);
  return `light-dark(rgb(${onLight.join(" ")}), rgb(${onDark.join(" ")}))`;
}

/** @param {number[]} colour @param {number} grey @param {(mixed: number[]) => boolean} isEnough */
function mixUntil(colour, grey, isEnough) {
  let mixed = colour;
  for (let share = STEP; share < 1 && !isEnough(mixed); share += STEP) {
    mixed = colour.map((value) => Math.round(value + (grey - value) * share));
  }
  return mixed;
}

/** The relative luminance, as WCAG defines it. @param {number[]} colour */
function luminance(colour) {
  const [red, green, blue] = colour.map((value) => value / 255).map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
