// Keeps the controls out of the way of the clicker, and of a finger that scrolls.
const { abs } = Math;

/** Gives a function that says whether a finger is down and has not yet shown that it drags sideways. */
export function watchGestures(form) {
  const on = (type, listener) => form.addEventListener(type, listener);
  let press, mayScroll;
  on("pointerdown", (event) => {
    press = event.target.type !== "number" && event;
    mayScroll = press.pointerType === "touch";
  });
  on("pointermove", ({ x, y }) => (mayScroll &&= abs(x - press.x) < 4 + abs(y - press.y)));
  for (const type of ["touchend", "touchcancel"]) on(type, () => (mayScroll = false));
  // reveal.js ignores keys while a control has the focus. A label gives it only after its click.
  const release = () => form.querySelector(":focus")?.blur();
  for (const type of ["pointerup", "click"]) on(type, () => press && setTimeout(release));
  on("keydown", ({ key, target }) => {
    press = mayScroll = false;
    if (key === "Enter" && target.type === "number") release();
  });
  return () => mayScroll;
}
