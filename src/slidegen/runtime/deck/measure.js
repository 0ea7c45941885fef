// Whether what is on a slide runs over its room.
const SLACK = 2;

const floats = (element) => ["absolute", "fixed"].includes(getComputedStyle(element).position);

/** The lowest point of what flows inside an element. Columns can hang out of their wrapper, so look in. */
export function lowest(element) {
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

export function roomIn(element) {
  const style = getComputedStyle(element);
  return element.clientWidth
    ? element.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight)
    : Infinity;
}

export function isTooWide(element) {
  if (element.matches("table")) return element.offsetWidth > roomIn(element.parentElement) + SLACK;
  const lines = element.querySelector("pre:scope > code") ?? element; // they must keep out of the padding
  const { clientWidth, scrollWidth } = lines.clientWidth ? lines : element;
  return clientWidth && scrollWidth > clientWidth + SLACK;
}

export function tooTall(slide, box, margin) {
  const frame = slide.getBoundingClientRect();
  const zoom = frame.height / slide.offsetHeight;
  const below = [...slide.querySelectorAll(".footnote, .slide-footer, .my-footer")].filter(
    (note) => note.offsetHeight && floats(note),
  );
  const tops = below
    .map((note) => note.getBoundingClientRect().top)
    .filter((top) => top > frame.top + frame.height / 3);
  return lowest(box) > Math.min(frame.bottom - margin * zoom, ...tops) + SLACK * zoom;
}

/** Each footnote is pinned to the foot of the slide, so one that meets a later one is lifted above it. */
export function stackFootnotes(box) {
  const notes = [...box.querySelectorAll(".footnote")].filter(floats).reverse();
  for (const note of notes) note.style.removeProperty("translate");
  const zoom = box.getBoundingClientRect().height / box.offsetHeight;
  const placed = [];
  for (const note of notes) {
    const own = note.getBoundingClientRect();
    let lift = 0;
    for (const other of placed)
      if (own.left < other.right && other.left < own.right && own.top - lift < other.bottom)
        lift = Math.max(lift, own.bottom - other.top);
    if (lift) note.style.translate = `0 ${-lift / zoom}px`;
    placed.push(note.getBoundingClientRect());
  }
}
