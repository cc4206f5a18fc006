const GAP = 8;

/**
 * Puts an open popover under its button, or else above it, and inside the window. Styles read `--top` and `--left`.
 * @param {HTMLElement} popover @param {Element} button @param {boolean} [leftwards]
 */
export function placeBy(popover, button, leftwards = false) {
  const at = button.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = popover;
  const top = at.bottom + height + GAP > innerHeight ? at.top - height : at.bottom;
  const left = Math.min(leftwards ? at.right - width : at.left, innerWidth - width - GAP);
  popover.style.setProperty("--top", `${Math.max(top, GAP)}px`);
  popover.style.setProperty("--left", `${Math.max(left, GAP)}px`);
}
