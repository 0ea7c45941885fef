// Slides as plain words, for lists of them and for messages.
import { say } from "./say.js";

const LONGEST = 70;
const LATER = ".fragment, .solution";

/** What is there before the first click, so that a list of titles gives no answer away. */
export function wordsOf(element, without = LATER) {
  const copy = element.cloneNode(true);
  for (const part of copy.querySelectorAll(`${without}, .katex-html, svg, style, script, .explore`))
    part.remove();
  for (const part of copy.querySelectorAll("br, td, th")) part.before(" ");
  return copy.textContent.replace(/\s+/g, " ").trim();
}

export const shortened = (words, most = LONGEST) =>
  words.length > most ? `${words.slice(0, most)}…` : words;

export function titleOf(slide) {
  const box = slide.querySelector(".remark-slide-content");
  const heading = box.querySelector(`:is(h1, h2, h3):not(.remark-slide-content :is(${LATER}) *, .fragment)`);
  return shortened(wordsOf(heading ?? box)) || say("(no title)");
}
