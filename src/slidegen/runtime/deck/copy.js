// Copies of slides, for printed pages, the overview and the speaker view.
import { indexOf, make, sizeOf } from "./slides.js";

let copies = 0;

function withOwnIds(copy) {
  const prefix = `$1copy${Date.now()}-${copies++}-`;
  // A figure's clip paths would be looked for in the original, where they fail while it is hidden.
  for (const figure of copy.querySelectorAll(".plot > svg"))
    figure.innerHTML = figure.innerHTML.replace(/( id="|url\(#|href="#)/g, prefix);
  return copy;
}

export const copyOf = (element) => withOwnIds(element.cloneNode(true));

/** Only the latest round of a vary shows. The others keep their room, and need no drawings for that. */
function keepLatestRound(stack) {
  const latest = [...stack.children].findLast((layer) => !layer.matches(".not-yet"));
  for (const layer of stack.children) {
    if (layer === latest) continue;
    layer.classList.add("not-yet");
    for (const figure of layer.querySelectorAll(".plot > svg")) figure.replaceChildren();
  }
}

/** With what comes after the step hidden. */
export function atStep(slide, step) {
  const copy = slide.cloneNode(true);
  for (const fragment of copy.querySelectorAll(".fragment"))
    fragment.classList.toggle("not-yet", indexOf(fragment) > step);
  copy.querySelectorAll(".vary-stack").forEach(keepLatestRound);
  return withOwnIds(copy);
}

const scale = (frame) => frame.style.setProperty("--miniature", frame.clientWidth / sizeOf("width"));
const scaler = new ResizeObserver((entries) => entries.forEach(({ target }) => scale(target)));

export const emptyMiniature = () =>
  make("div", { className: "miniature", style: `aspect-ratio: ${sizeOf("width")} / ${sizeOf("height")}` });

/** Fills a frame with a small picture of the slide. */
export function showMiniature(frame, slide, step) {
  const copy = atStep(slide, step);
  for (const name of ["hidden", "style", "class"]) copy.removeAttribute(name);
  for (const embedded of copy.querySelectorAll("iframe")) embedded.removeAttribute("src");
  frame.replaceChildren(make("div", { className: "slides by-steps", inert: true }, copy));
  scale(frame); // WebKit's observer may wait for the next scroll
  scaler.observe(frame);
  slidegen.fit(copy);
}
