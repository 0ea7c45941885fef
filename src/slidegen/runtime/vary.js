// The slider and the play button of each vary. In a show its round is the slide's step, and nothing more.
import { indexOf } from "./deck/slides.js";
import { watchGestures } from "./sliders/gestures.js";

const WHOLE_PLAY = 8000; // milliseconds, as long as a round takes between these two
const [SHORTEST_ROUND, LONGEST_ROUND] = [150, 1500];
const show = window.slidegen; // the reading view has none
const started = new WeakMap();

const announce = (words) => (document.querySelector(".aria-status").textContent = words);

/** Gives the function that follows the show's step. */
function start(vary) {
  const form = vary.querySelector(".vary-bar");
  const [range, play] = form.querySelectorAll("[type=range], button");
  const radios = form.elements.round;
  const labels = [...form.firstElementChild.children];
  const last = labels.length - 1;
  const isLanding = watchGestures(form);
  let shown, player;

  const stepped = () => labels.filter((label) => label.matches(".visible")).length;

  const captionOf = (round) => radios[round].getAttribute("aria-label");

  function stop() {
    clearInterval(player);
    player = undefined;
    play.setAttribute("aria-pressed", false);
  }

  function put(round) {
    shown = range.value = round;
    range.setAttribute("aria-valuetext", captionOf(round));
    // The styles go by this too. reveal.js would read aloud what is merely invisible.
    for (const layer of vary.querySelectorAll("[data-round]"))
      layer.setAttribute("aria-hidden", Number(layer.dataset.round) !== round);
  }

  function go(round) {
    if (round === shown) return;
    put(round);
    if (show) Reveal.navigateFragment(indexOf(labels[1]) + round - 1);
  }

  function follow() {
    const hasMoved = stepped() !== shown;
    const isOnScreen = vary.closest("section.present") && !Reveal.isPaused();
    if (hasMoved || !isOnScreen) stop();
    if (!hasMoved) return;
    put(stepped());
    if (isOnScreen) announce(captionOf(shown));
  }

  function advance() {
    if (!vary.isConnected) return stop(); // the preview has swapped its slide
    go(shown === last ? 0 : shown + 1);
    if (shown === last) stop();
  }

  function slide() {
    stop();
    go(range.valueAsNumber);
  }

  range.addEventListener("input", () => isLanding() || slide());
  range.addEventListener("pointerup", slide);
  range.addEventListener("pointercancel", () => (range.value = shown));
  play.addEventListener("click", () => {
    if (player) return stop();
    play.setAttribute("aria-pressed", true);
    player = setInterval(advance, Math.min(Math.max(WHOLE_PLAY / last, SHORTEST_ROUND), LONGEST_ROUND));
    advance();
  });
  put(stepped());
  vary.classList.add("vary-live");
  return follow;
}

function update() {
  for (const vary of document.querySelectorAll("main .vary:has(.vary-track)")) {
    if (!started.has(vary)) started.set(vary, start(vary));
    if (show) started.get(vary)();
  }
}

// A deck that is laid out for print has no show, and its pages stay as they are.
if (show || !document.querySelector(".deck")) update();
show?.onMove(update);
// The show may have been quicker than this script, and put all the rounds in its status.
if (show && document.querySelector(".present .vary")) announce("");
