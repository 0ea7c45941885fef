// From a mouse, a finger or a stylus to points on the slide.
import { sizeOf } from "../deck/slides.js";

const ERASER_END = 32; // of a stylus, among an event's buttons

/** `begin(isEraser)` gives `move(points)`, which gets all the points so far, and `end()`. */
export function followHand(begin) {
  let active; // one pointer at a time
  let hasStylus = false;

  function move(event) {
    if (event.pointerId !== active?.id) return;
    const { box, points } = active;
    const scale = sizeOf("width") / box.width;
    const coalesced = event.getCoalescedEvents?.() ?? [];
    for (const { clientX, clientY } of coalesced.length ? coalesced : [event]) {
      const point = [clientX - box.left, clientY - box.top].map((at) => Math.round(at * scale * 2) / 2);
      if (String(point) !== String(points.at(-1))) points.push(point);
    }
    active.move(points);
  }

  addEventListener("pointerdown", (event) => {
    hasStylus ||= event.pointerType === "pen";
    const isPalm = hasStylus && event.pointerType === "touch";
    const isEraser = Boolean(event.buttons & ERASER_END);
    if (active || isPalm || (event.button && !isEraser) || !event.target.matches(".deck .pen-ink")) return;
    event.preventDefault();
    event.target.setPointerCapture(event.pointerId);
    active = {
      id: event.pointerId,
      box: event.target.getBoundingClientRect(),
      points: [],
      ...begin(isEraser),
    };
    move(event);
  });
  addEventListener("pointermove", move);
  for (const name of ["pointerup", "pointercancel"])
    addEventListener(name, ({ pointerId }) => {
      if (pointerId !== active?.id) return;
      active.end();
      active = undefined;
    });
}
