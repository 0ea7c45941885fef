// Makes a slide that is too full fit: figures give way first, then everything is scaled. Nothing is clipped.
const SMALLEST_FIGURE = 0.6;
const SLACK = 2;

const floats = (element) => ["absolute", "fixed"].includes(getComputedStyle(element).position);

/** The lowest point of what flows inside an element. Columns can hang out of their wrapper, so look in. */
function lowest(element) {
  let bottom = -Infinity;
  for (const child of element.childNodes) {
    if (child.nodeType === Node.TEXT_NODE && child.data.trim()) {
      const range = document.createRange();
      range.selectNode(child);
      bottom = Math.max(bottom, range.getBoundingClientRect().bottom);
    } else if (child.nodeType === Node.ELEMENT_NODE && child.getClientRects().length && !floats(child)) {
      const wraps = child.matches(":is(div, p, center, span):not(.slide-block, .katex)");
      bottom = Math.max(bottom, child.getBoundingClientRect().bottom, wraps ? lowest(child) : -Infinity);
    }
  }
  return bottom;
}

function roomIn(element) {
  const style = getComputedStyle(element);
  return element.clientWidth
    ? element.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight)
    : Infinity;
}

const tooWide = (box) =>
  [...box.querySelectorAll("pre, .katex-display, p, li, h1, h2, h3, table")].some((element) =>
    element.matches("table")
      ? element.offsetWidth > roomIn(element.parentElement) + SLACK
      : element.clientWidth && element.scrollWidth > element.clientWidth + SLACK,
  );

function tooTall(slide, box, padding) {
  const frame = slide.getBoundingClientRect();
  const zoom = frame.height / slide.offsetHeight;
  const below = [...slide.querySelectorAll(".footnote, .slide-footer, .my-footer")].filter(
    (note) => note.offsetHeight && floats(note),
  );
  const tops = below
    .map((note) => note.getBoundingClientRect().top)
    .filter((top) => top > frame.top + frame.height / 3);
  return lowest(box) > Math.min(frame.bottom - padding.bottom * zoom, ...tops) + SLACK * zoom;
}

/** The largest value from `low` to 1 that fits once applied. It is left applied. */
function largest(low, apply, fits) {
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

/** Returns the scale, which is 1 for a slide that fits. The slide must be displayed. */
export function fit(slide) {
  const box = slide.querySelector(".remark-slide-content");
  for (const name of ["--shrink", "--scale", "width", "height", "padding", "transform"])
    box.style.removeProperty(name);
  const style = getComputedStyle(box);
  const padding = Object.fromEntries(
    ["top", "right", "bottom", "left"].map((side) => [
      side,
      parseFloat(style.getPropertyValue(`padding-${side}`)),
    ]),
  );
  const isShortEnough = () => !tooTall(slide, box, padding);
  const fits = () => isShortEnough() && !tooWide(box);
  const shrinkFigures = (share) => box.style.setProperty("--shrink", share);
  const hasFigures = box.querySelector(".plot, img, video");
  if (hasFigures && !isShortEnough()) largest(SMALLEST_FIGURE, shrinkFigures, isShortEnough);
  if (fits()) return 1;
  // A larger box, scaled down, lets the text wrap anew and keeps the margins as they were.
  const scaleTo = (scale) => {
    box.style.setProperty("--scale", scale);
    box.style.width = box.style.height = `${100 / scale}%`;
    box.style.padding = Object.values(padding)
      .map((size) => `${size / scale}px`)
      .join(" ");
    box.style.transform = `scale(${scale})`;
  };
  const scale = largest(0.02, scaleTo, fits);
  if (hasFigures) largest(Number(box.style.getPropertyValue("--shrink") || 1), shrinkFigures, fits);
  return scale;
}
