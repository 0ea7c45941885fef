// Keys, clicks and the bar of buttons, beyond what reveal.js has.
import { part } from "./parts.js";
import { here } from "./place.js";
import { indexOf } from "./slides.js";
import { openSpeakerView } from "./windows.js";

const QUIET_AFTER = 2500;
const menu = document.querySelector(".deck-menu");

// The dialog is in the page, so that nothing typed is lost while its script loads.
function openMenu(view) {
  menu.dataset.view = view;
  menu.querySelector("input").value = "";
  if (!menu.open) menu.showModal();
  if (view === "go") menu.querySelector("input").focus();
  part("menu").then((loaded) => loaded.fill(), menu.close.bind(menu));
}

export const actions = {
  previous: () => Reveal.prev(),
  next: () => Reveal.next(),
  menu: () => openMenu("all"),
  go: () => openMenu("go"),
  overview: () => openMenu("overview"),
  speaker: openSpeakerView,
  pen: () => part("pen").then((pen) => pen.toggle()),
  board: () => part("pen").then((pen) => pen.toggleBoard()),
};
const KEYS = {
  m: "menu",
  "?": "menu",
  g: "go",
  o: "overview",
  escape: "overview",
  s: "speaker",
  d: "pen",
  w: "board",
};

/** Whether the key is for the show. Alt and Left is the browser's Back. */
export const isForTheShow = ({ key, target, altKey }) =>
  !menu.open && !altKey && !([" ", "Enter"].includes(key) && target.closest?.("button, summary"));

function onKey(event) {
  const { key, target } = event;
  if (event.defaultPrevented || !isForTheShow(event) || event.ctrlKey || event.metaKey) return;
  if (target.matches?.("input, textarea, select, [contenteditable]")) {
    // reveal.js ignores keys while a control has the focus, but a clicker must still turn the slide.
    const blanks = /^[.bB]$/.test(key) && target.matches("[type=range], [type=checkbox]");
    if (["PageDown", "PageUp", "Escape"].includes(key) || blanks) target.blur();
  } else if (KEYS[key.toLowerCase()] && !Reveal.isPaused()) {
    event.preventDefault();
    actions[KEYS[key.toLowerCase()]]();
  }
}

function showPanel(tab) {
  const panels = [...tab.closest(".panelset").querySelectorAll(":scope > .panel")];
  const chosen = [...tab.parentNode.children].indexOf(tab);
  if (panels[1]) Reveal.slide(here(), 0, chosen ? indexOf(panels[chosen]) : indexOf(panels[1]) - 1);
}

function onClick({ target, detail }) {
  const button = target.closest("button");
  if (detail) button?.blur(); // or Space would press it again, and not turn the slide
  if (button?.matches(".deck .panel-tabs *")) showPanel(button);
  if (button?.matches(".deck-bar *")) actions[button.name]();
  // reveal.js follows the link, and the browser's Back should return from it.
  if (target.closest('.deck a[href^="#"]')) history.pushState(null, "", location.href);
}

export function listen() {
  document.addEventListener("keydown", onKey, true);
  addEventListener("click", onClick, true);
  menu.addEventListener("submit", (event) => {
    event.preventDefault();
    part("menu").then((loaded) => loaded.go());
  });
  let quieting;
  for (const event of ["pointermove", "pointerdown"])
    addEventListener(event, () => {
      document.body.classList.add("deck-pointing");
      clearTimeout(quieting);
      quieting = setTimeout(() => document.body.classList.remove("deck-pointing"), QUIET_AFTER);
    });
}
