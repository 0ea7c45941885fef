// The deck's slides, and what can be read off one.
export const slides = () => [...document.querySelectorAll(".deck .slides > section")];
export const indexOf = (fragment) => Number(fragment.dataset.fragmentIndex);

/** A step is counted as reveal.js does it: -1 before the first click. */
export const lastStep = (slide, which = ".fragment") =>
  Math.max(-1, ...[...slide.querySelectorAll(`.remark-slide-content ${which}`)].map(indexOf));

export const sizeOf = (side) =>
  parseFloat(getComputedStyle(document.body).getPropertyValue(`--slide-${side}`));

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
