// Starts the show. With ?print in the address it leaves the slides standing, for print.js.
import { actions, isForTheShow, listen } from "./deck/controls.js";
import { fitCopy, keepFitted, refit } from "./deck/fitting.js";
import { kept } from "./deck/kept.js";
import { part } from "./deck/parts.js";
import * as place from "./deck/place.js";
import { sizeOf } from "./deck/slides.js";
import { connect, hear, isSpeaker, tell, whenJoined } from "./deck/windows.js";

const deck = document.querySelector(".deck");

function prepareSlides() {
  // reveal.js loads such a frame with its slide and unloads it after. Only the class's window plays anything.
  for (const frame of deck.querySelectorAll("iframe[src]:not([data-src])")) {
    if (!isSpeaker) frame.dataset.src = frame.getAttribute("src");
    frame.removeAttribute("src");
  }
  for (const step of deck.querySelectorAll("aside.notes .fragment")) step.classList.remove("fragment");
}

/** For the preview, once it has put in the slides that changed. */
function takeNewSlides() {
  prepareSlides();
  place.resume();
  slidegen.startWidgets?.();
  slidegen.pen?.load();
  refit();
}

function onReady() {
  // As an "application", the deck would lose a screen reader's own keys for reading text and math.
  deck.removeAttribute("role");
  if (isSpeaker) part("speaker");
  if (slidegen.ink.exists()) part("pen");
  hear("pen", (news) => part("pen").then((pen) => pen.hear(news)));
  hear("open", (address) => location.assign(address));
  connect();
}

function start() {
  // For the other bundles.
  const ink = kept("localStorage", "ink");
  window.slidegen = { ...place, actions, fit: fitCopy, refit, takeNewSlides, ink, hear, tell, whenJoined };
  prepareSlides();
  deck.classList.add("reveal");
  place.keepPlace();
  Reveal.initialize({
    width: sizeOf("width"),
    height: sizeOf("height"),
    margin: 0,
    center: false,
    minScale: 0.05,
    maxScale: 10,
    hashOneBasedIndex: true,
    transition: "none",
    backgroundTransition: "none",
    controls: false,
    overview: false,
    jumpToSlide: false,
    help: false,
    postMessage: false,
    autoPlayMedia: isSpeaker ? false : null,
    navigationMode: "linear",
    scrollActivationWidth: null,
    keyboardCondition: isForTheShow,
  });
  Reveal.on("ready", onReady);
  keepFitted(deck);
  listen();
  // While the page is zoomed in, a finger pans it and must not turn the slide.
  visualViewport.addEventListener("resize", () =>
    deck.toggleAttribute("data-prevent-swipe", visualViewport.scale > 1.01),
  );
}

if (!new URLSearchParams(location.search).has("print")) start();
