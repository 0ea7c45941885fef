// Fits each slide when it is first displayed, and again when a font or a picture arrives.
// Only the slides near the present one are displayed, so a long deck opens as fast as a short one.
import { fit } from "./fit.js";
import { afterFonts } from "./fonts.js";
import { slides } from "./slides.js";

let fitted = new WeakSet();

function fitDisplayed() {
  for (const slide of slides()) {
    if (slide.style.display === "none" || fitted.has(slide) || !slide.offsetWidth) continue;
    fitted.add(slide);
    fit(slide);
  }
  afterFonts(refit);
}

export function refit() {
  fitted = new WeakSet();
  fitDisplayed();
}

export function fitCopy(copy) {
  fit(copy);
  afterFonts(() => copy.isConnected && fitCopy(copy));
}

export function keepFitted(deck) {
  for (const event of ["ready", "slidechanged"]) Reveal.on(event, fitDisplayed);
  function fitAgain({ target }) {
    if (target.closest("svg")) return; // each tick of a figure says that it has loaded
    fitted.delete(target.closest(".slides > section"));
    fitDisplayed();
  }
  for (const event of ["load", "loadedmetadata"]) deck.addEventListener(event, fitAgain, true);
  matchMedia("print").addEventListener("change", ({ matches }) =>
    matches ? slides().forEach(fit) : refit(),
  );
}
