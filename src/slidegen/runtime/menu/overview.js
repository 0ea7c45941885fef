// Every slide in a grid, each at the step where it was left. A picture is made when it is scrolled to.
import { emptyMiniature, showMiniature } from "../deck/copy.js";
import { make, slides } from "../deck/slides.js";
import { entry, isCovered } from "./list.js";

export function overview() {
  const all = slides();
  const frames = all.map(emptyMiniature);
  const grid = make(
    "ul",
    { className: "menu-grid" },
    ...all.map((slide, index) => entry(slide, index, frames[index])),
  );
  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
        const index = frames.indexOf(target);
        watcher.unobserve(target);
        target.classList.toggle("ahead", slidegen.isAhead(index));
        if (!isCovered(all[index], index)) showMiniature(target, all[index], slidegen.stepOf(index));
      }
    },
    { root: grid, rootMargin: "50%" },
  );
  frames.forEach((frame) => watcher.observe(frame));
  return grid;
}
