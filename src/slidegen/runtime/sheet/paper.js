// Lays a sheet out for paper, which CSS cannot do alone: what is too wide shrinks, and what is too tall may break.
import { ITEMS, largest, resizable } from "../deck/fit.js";
import { isTooWide, roomIn } from "../deck/measure.js";

const SMALLEST = 0.02;
const PAGE_HEIGHTS = { a4: 257, letter: 239.4 }; // millimetres, within the margins of sheet.css
const PIXELS = 96 / 25.4;
const WHOLE = ".exercise, .callout, .slide-block, blockquote, figure, li, pre, .solution, table, tr";

export const isSheet = document.body.matches(".sheet");
const all = (selector) => [...document.querySelectorAll(`main :is(${selector})`)];

/** A formula in a line breaks between its parts, and not within one. */
function overflowsLine(formula) {
  const room = roomIn(formula.closest("p, li, div, h1, h2, h3, h4, figcaption"));
  return [...formula.querySelectorAll(".katex-base")].some((part) => part.offsetWidth > room);
}

export function toScreen() {
  for (const element of all(".resized, .long")) element.classList.remove("resized", "long");
  document.body.classList.add("reading");
}

/** Returns the items that shrank. Without the class `reading`, a screen has the layout of the paper. */
export function toPaper() {
  toScreen();
  document.body.classList.remove("reading");
  const isTooTall = (element) => element.offsetHeight > PAGE_HEIGHTS[document.body.dataset.paper] * PIXELS;
  const isTooLarge = (element) =>
    element.matches(".katex")
      ? overflowsLine(element)
      : isTooWide(element) || (element.matches(".katex-display") && isTooTall(element));
  const items = all(`${ITEMS}, .katex`)
    .filter((element) => !element.parentElement.closest(ITEMS) && isTooLarge(element))
    .map(resizable);
  for (const item of items)
    largest(
      SMALLEST,
      (share) => item.resize(share),
      () => !isTooLarge(item.element),
    );
  // Otherwise it would leave a page empty, and then break all the same.
  for (const element of all(WHOLE).filter(isTooTall)) element.classList.add("long");
  return items;
}
