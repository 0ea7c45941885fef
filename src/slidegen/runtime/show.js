// Starts the show. With ?print in the address it leaves the slides standing, for print.js.
import { fit } from "./deck/fit.js";

const query = new URLSearchParams(location.search);
const deck = document.querySelector(".deck");
const speakerScript = document.currentScript.dataset.speakerView;
const sizeOf = (name) => parseFloat(getComputedStyle(deck).getPropertyValue(`--slide-${name}`));
const slides = () => deck.querySelectorAll(".slides > section");

// Only the slides near the present one are displayed, so a long deck opens as fast as a short one.
let fitted = new WeakSet();
function fitDisplayed() {
  for (const slide of slides()) {
    if (slide.style.display === "none" || fitted.has(slide) || !slide.offsetWidth) continue;
    fitted.add(slide);
    fit(slide);
  }
}
function refit() {
  fitted = new WeakSet();
  // The speaker's window lacks KaTeX's styles, and shows the MathML instead.
  for (const drawn of deck.querySelectorAll("aside.notes .katex-html")) drawn.remove();
  fitDisplayed();
}

// The public edition has no notes, and loads the speaker view only when it is asked for.
function openSpeakerView() {
  if (window.RevealNotes) return Reveal.getPlugin("notes").open();
  const script = Object.assign(document.createElement("script"), { src: speakerScript });
  script.onload = () => {
    Reveal.registerPlugin(RevealNotes);
    openSpeakerView();
  };
  document.head.append(script);
}

// reveal.js ignores keys while a control has the focus, but a clicker must still turn the slide.
function freeTheClicker({ key }) {
  const control = document.activeElement;
  const blanks = /^[.bB]$/.test(key) && control.matches("[type=range], [type=checkbox]");
  if ((["PageDown", "PageUp", "Escape"].includes(key) || blanks) && control.matches("input")) control.blur();
}

function showPanel({ target }) {
  const tab = target.closest(".panel-tabs button");
  if (!tab) return;
  const panels = tab.closest(".panelset").querySelectorAll(":scope > .panel");
  const panel = panels[[...tab.parentNode.children].indexOf(tab)];
  Reveal.slide(Reveal.getIndices().h, 0, Number(panel.closest(".fragment")?.dataset.fragmentIndex ?? -1));
}

function keepFitted() {
  for (const event of ["ready", "slidechanged", "overviewshown"]) Reveal.on(event, fitDisplayed);
  document.fonts.addEventListener("loadingdone", refit);
  function fitAgain({ target }) {
    fitted.delete(target.closest(".slides > section"));
    fitDisplayed();
  }
  for (const event of ["load", "loadedmetadata"]) deck.addEventListener(event, fitAgain, true);
  matchMedia("print").addEventListener("change", ({ matches }) =>
    matches ? slides().forEach(fit) : refit(),
  );
}

function start() {
  addEventListener("keydown", freeTheClicker, true);
  deck.addEventListener("click", showPanel);
  refit();
  deck.classList.add("reveal");
  Reveal.initialize({
    width: sizeOf("width"),
    height: sizeOf("height"),
    margin: 0,
    center: false,
    minScale: 0.05,
    maxScale: 10,
    hash: true,
    // #/3 is the third slide, but the speaker view gives its frames an address that counts from 0.
    hashOneBasedIndex: !query.has("receiver"),
    transition: "none",
    backgroundTransition: "none",
    controls: false,
    navigationMode: "linear",
    scrollActivationWidth: null,
    plugins: window.RevealNotes ? [RevealNotes] : [],
    keyboard: { 83: openSpeakerView },
    keyboardCondition: ({ key, target }) =>
      !([" ", "Enter"].includes(key) && target.closest?.("button, summary")),
  });
  // As an "application", the deck would lose a screen reader's own keys for reading text and math.
  Reveal.on("ready", () => deck.removeAttribute("role"));
  keepFitted();
  // While the page is zoomed in, a finger pans it and must not turn the slide.
  visualViewport.addEventListener("resize", () =>
    deck.toggleAttribute("data-prevent-swipe", visualViewport.scale > 1.01),
  );
  window.slidegen = { refit }; // for the sliders and the preview, which are bundles of their own
}

if (!query.has("print")) start();
