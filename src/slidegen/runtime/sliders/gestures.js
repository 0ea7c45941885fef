// Keeps the controls out of the way of the clicker, and of a finger that scrolls.

/**
 * Gives a function that says whether a finger is just landing. Chrome moves a slider then, before it knows
 * whether the finger will drag or scroll.
 */
export function watchGestures(form) {
  let isPressed, isLanding;
  const release = () => form.querySelector(":focus")?.blur();
  function follow({ type, target, pointerType, key }) {
    const isBox = target.matches("input + input");
    isLanding = type === "pointerdown" && pointerType === "touch";
    if (type.endsWith("down")) isPressed = pointerType && !isBox;
    // reveal.js ignores keys while a control has the focus. A label gives it only after its click.
    if (isPressed && ["pointerup", "click"].includes(type)) setTimeout(release);
    if (isBox && key === "Enter") release();
  }
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel", "click", "keydown"])
    form.addEventListener(type, follow);
  return () => isLanding;
}
