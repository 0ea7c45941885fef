// Lays a deck out as pages. `slidegen export` loads this; a deck does not.
import { atStep } from "./deck/copy.js";
import { fit } from "./deck/fit.js";
import { settled } from "./deck/settled.js";
import { lastStep, make } from "./deck/slides.js";
import { spellOutDashes } from "./print/dashes.js";
import { isSheet } from "./sheet/paper.js";

const HANDOUT_WIDTH = 410;

/** A copy of the slide for each of its steps. */
function byStep(slide) {
  return Array.from({ length: lastStep(slide) + 2 }, (_, page) => {
    const copy = atStep(slide, page - 1);
    if (page) {
      copy.removeAttribute("id");
      // One bookmark for the slide is enough.
      for (const heading of copy.querySelectorAll("h1, h2, h3, h4, h5, h6"))
        heading.setAttribute("role", "none");
    }
    return copy;
  });
}

function asHandout(slides, paper) {
  const deck = document.querySelector(".deck");
  document.head.append(make("style", {}, `@page{size:${paper};margin:12mm 13mm}`));
  deck.style.setProperty("--handout-scale", HANDOUT_WIDTH / slides[0].offsetWidth);
  const rows = slides.map((slide) => {
    const [row, frame, notes, lines] = ["handout-row", "slides", "handout-notes", "handout-lines"].map(
      (className) => make("div", { className }),
    );
    lines.append(...Array.from({ length: 12 }, () => make("div")));
    notes.append(...(slide.querySelector("aside.notes")?.childNodes ?? []), lines);
    frame.append(slide);
    row.append(frame, notes);
    return row;
  });
  deck.className = "";
  deck.replaceChildren(make("p", { className: "handout-title" }, document.title), ...rows);
}

window.slidegenCommand = async ({ steps, paper }) => {
  if (isSheet) steps = paper = false; // it lays out its own pages, as printing starts
  document.body.classList.toggle("by-steps", steps);
  let slides = [...document.querySelectorAll(".slides > section")];
  spellOutDashes();
  await settled();
  slides.forEach(fit);
  // A tagged PDF has no place for MathML, but it does for a description.
  for (const formula of document.querySelectorAll(".katex")) {
    // A heading's bookmark would have both the description and the letters.
    if (!formula.closest("h1, h2, h3, h4, h5, h6")) {
      formula.setAttribute("role", "img");
      formula.setAttribute("aria-label", formula.querySelector("math").textContent);
    } else for (const strut of formula.querySelectorAll(".vlist-s")) strut.textContent = "";
    formula.querySelector(".katex-mathml").remove();
    formula.querySelector(".katex-html").removeAttribute("aria-hidden");
  }
  // The other files of the site are not beside the PDF.
  for (const link of document.querySelectorAll("a[href]")) {
    if (link.origin === location.origin && !link.getAttribute("href").startsWith("#"))
      link.removeAttribute("href");
  }
  if (steps) {
    slides = slides.flatMap(byStep);
    document.querySelector(".slides").replaceChildren(...slides);
  }
  if (paper) asHandout(slides, paper);
  await settled();
};
