// Makes a slide that is too full fit. What is too large by itself gives way first: a formula, a table, code
// or a figure. Only then is everything scaled. Nothing is clipped.
import { isTooWide, lowest, stackFootnotes, tooTall } from "./measure.js";

export const ITEMS = ":is(pre, .katex-display, table):not(.explore *)";
const SMALLEST_FIGURE = 0.6;
const SMALLEST_ITEM = 0.25;
const LARGE_ITEM = 0.25; // of the slide's height
const MOSTLY = 0.6;

/** The largest value from `low` to 1 that fits once applied. It is left applied. */
export function largest(low, apply, fits) {
  let high = 1;
  for (let round = 0; round < 9; round++) {
    const middle = Math.sqrt(low * high);
    apply(middle);
    if (fits()) low = middle;
    else high = middle;
  }
  apply(low);
  return low;
}

/** An item's type, as a share of its size. An author's CSS may give the inner parts sizes of their own. */
export function resizable(element) {
  let parts;
  return {
    element,
    share: 1,
    resize(share) {
      parts ??= [element, ...element.querySelectorAll("code, th, td, .katex")].map((part) => [
        part,
        parseFloat(getComputedStyle(part).fontSize),
      ]);
      for (const [part, size] of parts) {
        part.classList.add("resized");
        part.style.setProperty("--resized", `${size * share}px`);
      }
      this.share = share;
    },
  };
}

function narrow(item) {
  const fits = () => !isTooWide(item.element);
  if (fits()) return;
  largest(SMALLEST_ITEM, (share) => item.resize(share), fits);
}

/** Only where large items are most of the slide. Otherwise they would be tiny beside the text. */
function shorten(items, slide, box, fits) {
  const { top, height } = slide.getBoundingClientRect();
  const heightOf = ({ element }) => element.getBoundingClientRect().height;
  const large = items.filter((item) => heightOf(item) > LARGE_ITEM * height);
  if (large.reduce((sum, item) => sum + heightOf(item), 0) < MOSTLY * (lowest(box) - top)) return;
  const before = large.map(({ share }) => share);
  const limit = (most) => large.forEach((item, index) => item.resize(Math.min(most, before[index])));
  largest(SMALLEST_ITEM, limit, fits);
  if (!fits()) limit(1);
}

/** Returns the slide's scale, which is 1 if it fits, and the items that shrank. It must be displayed. */
export function fit(slide) {
  const box = slide.querySelector(".remark-slide-content");
  for (const name of ["--shrink", "--scale", "width", "height", "padding", "transform"])
    box.style.removeProperty(name);
  for (const part of box.querySelectorAll(".resized")) part.classList.remove("resized");
  const style = getComputedStyle(box);
  const padding = ["Top", "Right", "Bottom", "Left"].map((side) => parseFloat(style[`padding${side}`]));
  const isShortEnough = () => !tooTall(slide, box, padding[2]);
  const fits = () =>
    isShortEnough() && ![...box.querySelectorAll(`${ITEMS}, p, li, h1, h2, h3`)].some(isTooWide);
  const shrinkFigures = (share) => box.style.setProperty("--shrink", share);
  // A larger box, scaled down, lets the text wrap anew and keeps the margins as they were.
  function scaleTo(scale) {
    box.style.setProperty("--scale", scale);
    box.style.width = box.style.height = `${100 / scale}%`;
    box.style.padding = padding.map((size) => `${size / scale}px`).join(" ");
    box.style.transform = `scale(${scale})`;
    for (const [item, share] of narrowed) item.resize(Math.min(share / scale, 1));
  }

  stackFootnotes(box);
  const outermost = [...box.querySelectorAll(ITEMS)].filter((item) => !item.parentElement.closest(ITEMS));
  const items = outermost.map(resizable);
  items.forEach(narrow);
  const narrowed = items.filter(({ share }) => share < 1).map((item) => [item, item.share]);
  const mustGiveWay = box.querySelector(".plot, img, video") && !isShortEnough();
  const figures = mustGiveWay ? largest(SMALLEST_FIGURE, shrinkFigures, isShortEnough) : 1;
  const isStillTooTall = !isShortEnough();
  if (isStillTooTall) shorten(items, slide, box, isShortEnough);
  const scale = fits() ? 1 : largest(0.02, scaleTo, fits);
  if (mustGiveWay && (isStillTooTall || scale < 1)) largest(figures, shrinkFigures, fits);
  return { scale, shrunk: items.filter(({ share }) => share < 1) };
}
