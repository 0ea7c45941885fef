// The ink. Each slide has two sheets: a clear one over it, and its blank board. It is kept in this browser only.
import { make, sizeOf, slides } from "../deck/slides.js";
import { drawn, pathOf } from "./strokes.js";

let ink = []; // for each slide, the strokes of its "slide" and its "board"

export const strokesOn = ({ index, side }) => ink[index]?.[side] ?? [];

/** A board is a page of its own, so that it prints after its slide. */
export function surfaceOf({ index, side }) {
  const slide = slides()[index];
  if (side === "board" && !slide.nextElementSibling?.matches(".pen-board"))
    slide.after(make("div", { className: "pen-board" }));
  const holder = side === "board" ? slide.nextElementSibling : slide;
  const viewBox = `0 0 ${sizeOf("width")} ${sizeOf("height")}`;
  return (
    holder.querySelector(":scope > .pen-ink") ??
    holder.appendChild(
      drawn("svg", { class: "pen-ink", viewBox, "aria-hidden": true, "data-prevent-swipe": "" }),
    )
  );
}

const paint = (sheet) => surfaceOf(sheet).replaceChildren(...strokesOn(sheet).map(pathOf));

export function put(sheet, strokes) {
  const sides = { ...ink[sheet.index], [sheet.side]: strokes };
  ink[sheet.index] = Object.values(sides).some(({ length }) => length) ? sides : undefined;
  paint(sheet);
}

/** Shows a stroke that is still being drawn. */
export function showWet(sheet, stroke) {
  const surface = surfaceOf(sheet);
  surface.children[strokesOn(sheet).length]?.remove();
  surface.append(pathOf(stroke));
}

export const allInk = () => ink;

export function setAllInk(given) {
  ink = slides().map((_, index) => given[index]);
  for (const old of document.querySelectorAll(".deck :is(.pen-ink, .pen-board)")) old.remove();
  ink.forEach((sides, index) => Object.keys(sides ?? {}).forEach((side) => paint({ index, side })));
}
