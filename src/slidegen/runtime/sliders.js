// Starts each explore() widget, and keeps it the same in the speaker's window and the class's.
import { startWidget } from "./sliders/widget.js";

const style = JSON.parse(document.currentScript.dataset.style);
const widgets = new WeakMap();
const roots = () => [...document.querySelectorAll("main .explore")];
const show = window.slidegen; // the reading view has none
const share = (root, snapshot) => show?.tell("sliders", { widget: roots().indexOf(root), snapshot });

function startWidgets() {
  for (const root of roots().filter((root) => !widgets.has(root))) {
    widgets.set(
      root,
      startWidget(root, style, (snapshot) => share(root, snapshot)),
    );
  }
}

startWidgets();
if (show) {
  show.startWidgets = startWidgets;
  show.whenJoined(() => roots().forEach((root) => share(root, widgets.get(root).snapshot())));
  show.hear("sliders", ({ widget, snapshot }) => widgets.get(roots()[widget])?.restore(snapshot));
  show.refit();
}
