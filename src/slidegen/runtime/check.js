// Looks at each slide as a class would see it. `slidegen check` loads this; a deck does not.
import { fit } from "./deck/fit.js";
import { settled } from "./deck/settled.js";
import { shortened, wordsOf } from "./deck/words.js";
import { isSheet, toPaper } from "./sheet/paper.js";

const slides = [...document.querySelectorAll(".slides > section")];
const names = new Set([...document.querySelectorAll("[id]")].map((element) => element.id));
const isRemote = (address) => /^(https?:)?\/\//i.test(address);

/** The boxes of an element's text and pictures, without the empty space around them. */
function inkOf(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  const boxes = [...element.querySelectorAll("img, video, .plot > svg")].map((picture) =>
    picture.getBoundingClientRect(),
  );
  while (walker.nextNode()) {
    if (!walker.currentNode.data.trim() || walker.currentNode.parentElement.closest("math, svg")) continue;
    range.selectNode(walker.currentNode);
    boxes.push(...range.getClientRects());
  }
  return boxes.filter((box) => box.width > 1 && box.height > 1);
}

const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;

function hasTarget(hash) {
  const name = decodeURIComponent(hash.replace(/^#\/?/, "").split("/")[0]);
  if (isSheet) return !name || names.has(name);
  return /^\d*$/.test(name) ? Number(name) <= slides.length : names.has(name);
}

/** A vary has the same formula in every round, and one finding is enough. */
function isWorstOfItsRounds(item, shrunk) {
  const stack = item.element.closest(".vary-stack");
  const rounds = shrunk.filter(({ element }) => stack?.contains(element));
  return !stack || item === rounds.sort((a, b) => a.share - b.share)[0];
}

function* faultsOfSize(shrunk, scale = 1) {
  for (const { element, share } of shrunk.filter((item) => isWorstOfItsRounds(item, shrunk))) {
    const name = element.matches("pre") ? "code" : element.matches("table") ? "table" : "formula";
    const start = shortened(wordsOf(element, "aside"), 30);
    const message = `the ${name} '${start}' is too large, and was shrunk to ${Math.floor(share * scale * 100)}% to fit`;
    yield { kind: "shrunk", message, line: element.closest("[data-line]")?.dataset.line };
  }
}

function* faultsOf(slide) {
  const box = slide.querySelector(".remark-slide-content");
  const { scale, shrunk } = fit(slide);
  yield* faultsOfSize(shrunk, scale);
  if (scale < 1)
    yield {
      kind: "shrunk",
      message: `this slide is too full, and was shrunk to ${Math.floor(scale * 100)}% to fit`,
    };
  const footer = [...slide.querySelectorAll(":scope > .slide-footer, :scope > .remark-slide-number")].flatMap(
    inkOf,
  );
  if (inkOf(box).some((ink) => footer.some((other) => overlap(ink, other)))) {
    yield { kind: "overlap", message: "something on this slide overlaps the footer" };
  }
  yield* faultsOfLinks(box);
}

function* faultsOfLinks(box) {
  for (const element of box.querySelectorAll("[src], [data-src]")) {
    const link = element.getAttribute("src") ?? element.dataset.src;
    if (isRemote(link)) yield { kind: "remote", link, address: new URL(link, location).href };
    else if (element.matches("img") && !element.naturalWidth)
      yield { kind: "image", link, message: "the browser cannot show this image; use PNG, JPEG or SVG" };
  }
  for (const anchor of box.querySelectorAll("a[href]")) {
    const link = anchor.getAttribute("href");
    if (link.startsWith("#")) {
      if (!hasTarget(link))
        yield {
          kind: "anchor",
          link,
          message: `broken link to ${link}: ${isSheet ? "nothing on this sheet" : "no slide"} has that name`,
        };
    } else if (anchor.origin === location.origin) yield { kind: "link", link };
  }
}

async function faultsOfSheet() {
  await settled();
  const faults = [...faultsOfSize(toPaper()), ...faultsOfLinks(document.querySelector("main"))];
  return faults.map((fault) => ({ slide: 0, ...fault }));
}

window.slidegenCommand = async () => {
  if (isSheet) return faultsOfSheet();
  if (!Reveal.isReady()) await new Promise((resolve) => Reveal.on("ready", resolve));
  // All at once, each at its last step: going through them would compute every style again at each click.
  for (const slide of slides) {
    Reveal.loadSlide(slide);
    slide.hidden = false;
    slide.classList.remove("past", "future");
    slide.classList.add("present");
    for (const step of slide.querySelectorAll(".fragment")) step.classList.add("visible");
  }
  await settled();
  return slides.flatMap((slide, index) => [...faultsOf(slide)].map((fault) => ({ slide: index, ...fault })));
};
