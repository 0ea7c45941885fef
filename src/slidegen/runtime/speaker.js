// The speaker's window: the deck itself, with what comes next, the notes and a clock beside it.
import { say } from "./deck/say.js";
import { copyOf, emptyMiniature, showMiniature } from "./deck/copy.js";
import { lastStep, make, slides } from "./deck/slides.js";

const STARTED = "slidegen started";
const { here, stepOf } = slidegen;
const next = emptyMiniature();
const coming = make("p", { className: "speaker-coming" });
const notes = make("div", {
  className: "speaker-text",
  tabIndex: 0,
  role: "region",
  ariaLabel: say("Notes"),
});
const elapsed = make("button", {
  title: say("Set the timer back to 0"),
  onclick: () => setTimer(Date.now()),
});
const clock = make("span");
let noted;

function update() {
  const [all, index] = [slides(), here()];
  const left = lastStep(all[index]) - stepOf(index);
  if (left > 0) showMiniature(next, all[index], stepOf(index) + 1);
  else if (all[index + 1]) showMiniature(next, all[index + 1], stepOf(index + 1));
  else next.replaceChildren();
  coming.textContent =
    left > 0
      ? say(`Next click (${left} left on this slide)`)
      : all[index + 1]
        ? say("Next slide")
        : say("The end");
  if (noted === all[index]) return; // the speaker may have scrolled
  noted = all[index];
  const written = noted.querySelector("aside.notes");
  notes.replaceChildren(...(written ? copyOf(written).childNodes : []));
  notes.scrollTop = 0;
}

// The window's name outlasts a reload and a move to another lecture, with no storage to be refused.
const timerStart = () => Number(window.name.split(STARTED)[1]);
function setTimer(start) {
  window.name = STARTED + start;
  tick();
}

function tick() {
  const seconds = Math.floor((Date.now() - timerStart()) / 1000);
  elapsed.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  clock.textContent = new Date().toLocaleTimeString([], { timeStyle: "short" });
}

/** A link is for the class to see. This window follows, if it leads to a lecture. */
function openForTheClass(event) {
  const link = event.target.closest('a[href]:not([href^="#"], [download], [target], .speaker-text *)');
  if (!link || !window.opener || window.opener.closed) return;
  event.preventDefault();
  slidegen.tell("open", link.href);
}

if (!document.querySelector(".deck aside.notes"))
  notes.dataset.empty = say("This deck has no notes. The students' edition never has any.");
const side = make(
  "aside",
  { className: "speaker-side" },
  make("p", { className: "speaker-time" }, elapsed, clock),
  next,
  coming,
);
document.body.append(side, notes);
document.body.classList.add("speaker-view");
document.title = `${say("Speaker")}: ${document.title}`;
addEventListener("click", openForTheClass);
slidegen.onMove(update);
setTimer(timerStart() || Date.now());
setInterval(tick, 500);
Reveal.layout();
update();
