// Starts each explore() widget, and keeps it the same in the speaker's window and the audience's.
import { startWidget } from "./sliders/widget.js";

const style = JSON.parse(document.currentScript.dataset.style);
const widgets = new WeakMap();
const roots = () => [...document.querySelectorAll(".explore")];

// The speaker view shows the deck in frames of a window that the audience's window opened.
const audience =
  window.parent !== window && location.search.includes("receiver") ? window.parent.opener : null;
const peers = new Set(audience ? [audience] : []);

function tell(message, except) {
  const text = JSON.stringify({ namespace: "slidegen", ...message });
  for (const peer of peers) if (peer !== except) peer.postMessage(text, "*");
}
const share = (root, snapshot) => tell({ widget: roots().indexOf(root), ...snapshot });

addEventListener("message", ({ source, data }) => {
  const isPeer = source === audience || (source?.parent !== source && source?.parent?.opener === window);
  if (!source || !isPeer || typeof data !== "string" || !data.startsWith('{"namespace":"slidegen"')) return;
  const message = JSON.parse(data);
  peers.add(source);
  if (message.hello) roots().forEach((root) => share(root, widgets.get(root).snapshot()));
  else {
    widgets.get(roots()[message.widget])?.restore(message);
    tell(message, source);
  }
});

function startWidgets() {
  for (const root of roots().filter((root) => !widgets.has(root))) {
    widgets.set(
      root,
      startWidget(root, style, (snapshot) => share(root, snapshot)),
    );
  }
}

window.slidegen = { ...window.slidegen, startWidgets }; // for the preview
startWidgets();
slidegen.refit?.();
tell({ hello: true });
