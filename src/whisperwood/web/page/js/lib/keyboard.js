// Key presses that must not act as commands. They are stopped here, before any control hears them.

/** @param {KeyboardEvent} event */
function dropStrayKey(event) {
  // An input method uses Escape and Enter for its own candidates. Safari marks them only by the code 229.
  const composing = event.isComposing || event.keyCode === 229;
  // A held Enter would press one button after another as the focus moves on.
  const stray = event.key === "Enter" ? composing || event.repeat : event.key === "Escape" && composing;
  if (!stray) return;
  event.preventDefault();
  event.stopPropagation();
}

export function dropStrayKeys() {
  addEventListener("keydown", dropStrayKey, true);
}
