// The slides by title, and the search among them.
import { say } from "../deck/say.js";
import { make, slides } from "../deck/slides.js";
import { titleOf, wordsOf } from "../deck/words.js";

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const described = new WeakMap();

function describe(slide) {
  if (!described.has(slide))
    described.set(slide, {
      number: slide.querySelector(".remark-slide-number")?.textContent.split("/")[0].trim() ?? "",
      title: titleOf(slide),
      text: plain(wordsOf(slide.firstElementChild, "aside")),
    });
  return described.get(slide);
}

/** Indices of slides: those that print this number, then those with all the words in their title, or anywhere. */
export function search(typed) {
  const words = plain(typed).split(/\s+/).filter(Boolean);
  const holds = (text) => words.every((word) => text.includes(word));
  // A number that no slide has must not lead to a slide that only mentions it.
  const tests = /^\d+[a-z]?$/.test(words.join(" "))
    ? [({ number }) => number === words[0], ({ number }) => number.startsWith(words[0])]
    : [({ title }) => holds(plain(title)), ({ text }) => holds(text)];
  const all = slides().map(describe);
  return [...new Set(tests.flatMap((test) => [...all.keys()].filter((index) => test(all[index]))))];
}

/** A whole slide that is an answer, or only the instructor's, stays covered until the class has seen it. */
export const isCovered = (slide, index) =>
  slidegen.isAhead(index) &&
  (/[a-z]$/.test(describe(slide).number) || slide.firstElementChild.matches(".solution"));

/** An item of a list, whose button leads to the slide. */
export function entry(slide, index, ...picture) {
  const { number, title } = describe(slide);
  const label = make(
    "span",
    { className: "menu-label" },
    make("b", {}, number),
    " ",
    isCovered(slide, index) ? say("(not shown yet)") : title,
  );
  const button = make("button", { type: "button", value: index }, label);
  if (index === slidegen.here()) button.setAttribute("aria-current", "true");
  return make("li", {}, ...picture, button);
}
