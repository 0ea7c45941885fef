// Where the show is: the slide on screen, and the step that each slide was left at.
// reveal.js would show every step of an earlier slide and none of a later one.
import { kept } from "./kept.js";
import { indexOf, lastStep, slides } from "./slides.js";
import { hear, isSpeaker, tell, whenJoined } from "./windows.js";

const store = kept("sessionStorage", "place");
const listeners = [];
let steps = [];
let isFollowing = false;

export const here = () => Reveal.getIndices().h;
export const stepOf = (index) => steps[index] ?? -1;
/** Whether the class has not been to a slide, and could see this window. */
export const isAhead = (index) => !isSpeaker && typeof steps[index] !== "number";
export const onMove = (listener) => listeners.push(listener);

function prepare({ indexh }) {
  const all = slides();
  const index = Math.max(Math.min(indexh, all.length - 1), 0);
  for (const fragment of all[index].querySelectorAll(".fragment"))
    fragment.classList.toggle("visible", indexOf(fragment) <= stepOf(index));
}

// The address has no step in it, so a link that is copied gives no answer away.
function writeAddress() {
  const { id } = Reveal.getCurrentSlide();
  const hash = `#/${id ? encodeURIComponent(id) : here() + 1}`;
  try {
    if (location.hash !== hash) history.replaceState(null, "", hash);
  } catch {
    setTimeout(writeAddress, 1000); // Safari refuses so many at once, as when a key is held down
  }
}

const save = () => store.save(slides().map((_, index) => [steps[index], index === here()]));
const share = () => tell("place", { index: here(), steps, isBlank: Reveal.isPaused() });

function show() {
  writeAddress();
  listeners.forEach((listener) => listener());
}

function moved() {
  if (isFollowing) return;
  steps[here()] = lastStep(Reveal.getCurrentSlide(), ".fragment.visible");
  save();
  share();
  show();
}

function follow({ index, steps: given, isBlank = Reveal.isPaused() }) {
  steps = given;
  steps[index] ??= -1;
  isFollowing = true;
  Reveal.slide(index, 0, stepOf(index));
  Reveal.togglePause(isBlank);
  isFollowing = false;
  show();
}

function stored() {
  const values = store.load();
  return { steps: values.map((value) => value?.[0]), index: values.findIndex((value) => value?.[1]) };
}

/** After the preview has swapped slides. What is stored stays, while a half-saved file lacks our slide. */
export function resume() {
  const { steps, index } = stored();
  Reveal.sync();
  follow({ steps, index: index < 0 ? here() : index });
  if (index >= 0) save();
}

/** The browser's Back returns from this. */
export function jumpTo(index) {
  if (index !== here()) history.pushState(null, "", location.href);
  Reveal.slide(index);
}

export function startAgain() {
  follow({ index: 0, steps: [] });
  moved();
}

/** Call this before reveal.js reads the address. */
export function keepPlace() {
  const [past, arrival] = [stored(), performance.getEntriesByType("navigation")[0]?.type];
  if (arrival !== "navigate") steps = past.steps;
  if (arrival === "reload" && past.index >= 0) history.replaceState(null, "", `#/${past.index + 1}`);
  Reveal.on("beforeslidechange", prepare);
  for (const event of ["ready", "slidechanged", "fragmentshown", "fragmenthidden", "paused", "resumed"])
    Reveal.on(event, moved);
  whenJoined(share);
  hear("place", (place) => (follow(place), save()));
}
