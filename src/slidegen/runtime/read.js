// The reading view: its contents, the lectures before and after, and whatever is wider than the screen.
import { say } from "./deck/say.js";
import { afterFonts } from "./deck/fonts.js";
import { make } from "./deck/slides.js";
import { titleOf } from "./deck/words.js";

const SMALLEST_TEXT = 12.2; // in a figure, in pixels on the screen
const SCROLLERS = "main :is(pre, .slide-block, table, p, li):not(.explore *)";

function listContents(holder) {
  const titled = [...document.querySelectorAll("main > section")].filter((section) =>
    section.firstElementChild.querySelector("h1, h2, h3"),
  );
  const links = titled.map((section, index) => {
    section.id ||= `part-${index + 1}`;
    return make("a", { href: `#${encodeURIComponent(section.id)}` }, titleOf(section));
  });
  const distinct = links.filter((link, index) => link.text !== links[index - 1]?.text);
  holder.append(make("ul", {}, ...distinct.map((link) => make("li", {}, link))));
  holder.hidden = distinct.length < 2;
}

// The list is written with the index, so that a new lecture does not make its neighbours stale.
function linkNeighbours(holder) {
  const { folder, root } = holder.dataset;
  const lectures = window.slidegenLectures ?? [];
  const index = lectures.findIndex((lecture) => lecture.folder === folder);
  for (const [rel, label, lecture] of [
    ["prev", say("Before"), lectures[index - 1]],
    ["next", say("Next"), index >= 0 && lectures[index + 1]],
  ])
    if (lecture) holder.append(make("a", { rel, href: root + lecture.address }, label, ": ", lecture.title));
}

/** A figure scrolls sideways rather than have text too small to read. Its exponents may be smaller. */
function legibleWidth(figure) {
  const sizeOf = (element) => parseFloat(getComputedStyle(element).fontSize);
  const sizes = [...figure.querySelectorAll("text")].map((text) =>
    Math.max(...(text.children.length ? [...text.children] : [text]).map(sizeOf)),
  );
  return (figure.viewBox.baseVal.width * SMALLEST_TEXT) / Math.min(...sizes);
}

// What scrolls must say so, and be reachable by keyboard too.
function markScrollers() {
  const elements = [...document.querySelectorAll(SCROLLERS)];
  const isWide = (element) => element.scrollWidth > element.clientWidth + 1;
  const wide = elements.filter(isWide);
  const innermost = new Set(
    wide.filter((outer) => !wide.some((inner) => inner !== outer && outer.contains(inner))),
  );
  for (const element of elements) {
    element.classList.toggle("scrolls", innermost.has(element));
    if (innermost.has(element)) element.tabIndex = 0;
    else element.removeAttribute("tabindex");
  }
  afterFonts(markScrollers);
}

document.querySelectorAll("body > .contents").forEach(listContents);
document.querySelectorAll("body > .neighbours").forEach(linkNeighbours);
const figures = [...document.querySelectorAll(".plot > svg")];
figures.map(legibleWidth).forEach((width, index) => (figures[index].style.minWidth = `${width}px`));
for (const event of ["load", "resize"]) addEventListener(event, markScrollers);
