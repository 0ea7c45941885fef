// What scrolls sideways on a small screen must be reachable by keyboard too.
function markScrollers() {
  for (const element of document.querySelectorAll("pre, .slide-block, table")) {
    if (element.scrollWidth > element.clientWidth) element.tabIndex = 0;
    else element.removeAttribute("tabindex");
  }
}
for (const event of ["load", "resize"]) addEventListener(event, markScrollers);
document.fonts.addEventListener("loadingdone", markScrollers);
