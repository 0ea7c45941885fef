// Fills the deck's dialog: as the whole menu, as the prompt that G opens, or as the overview.
import { say } from "./deck/say.js";
import { make, slides } from "./deck/slides.js";
import { entry, search } from "./menu/list.js";
import { overview } from "./menu/overview.js";

const KEYS = [
  [say("→, Space, Page Down"), say("Next")],
  [say("←, Page Up"), say("Back")],
  ["G", say("Go to a number or a word")],
  ["O, Esc", say("Overview")],
  ["S", say("Speaker view")],
  ["D", say("Pen")],
  ["W", say("Blank board")],
  ["F", say("Full screen")],
  [say("B or ."), say("Black screen")],
  ["M", say("This menu")],
];
const { actions } = slidegen;
const menu = document.querySelector(".deck-menu");
const input = menu.querySelector("input");
const found = make("div", { className: "menu-found" });

const closing = (label, action, className = "") =>
  make("button", { type: "button", className, onclick: () => (close(), action?.()) }, label);

function close() {
  menu.close();
  found.replaceChildren();
  document.activeElement.blur(); // the focus would return to the bar, where Space opens the menu again
}

function goTo(index) {
  close();
  slidegen.jumpTo(index);
}

function list() {
  const [all, typed] = [slides(), input.value.trim()];
  const indices = typed || menu.dataset.view === "all" ? search(typed) : [];
  const items = make("ul", {}, ...indices.map((index) => entry(all[index], index)));
  found.replaceChildren(
    typed && !indices.length ? make("p", { role: "status" }, say("No such slide")) : items,
  );
}

function fill() {
  if (!menu.open) return;
  if (menu.dataset.view === "overview") found.replaceChildren(overview());
  else list();
  const current = found.querySelector("[aria-current]");
  current?.scrollIntoView({ block: "center" });
  if (menu.dataset.view !== "go" && !input.value) current?.focus();
}

function go() {
  const [first] = input.value.trim() ? search(input.value) : [slidegen.here()];
  if (first !== undefined) goTo(first);
}

function onKey(event) {
  const { key, target } = event;
  const isOverview = menu.dataset.view === "overview";
  const buttons = [...found.querySelectorAll("li > button")];
  const across = isOverview ? getComputedStyle(found.firstChild).gridTemplateColumns.split(" ").length : 1;
  const sideways = target === input ? {} : { ArrowRight: 1, ArrowLeft: -1 };
  const move = { ArrowDown: across, ArrowUp: -across, PageDown: 1, PageUp: -1, ...sideways }[key];
  if (move) buttons[Math.max(Math.min(buttons.indexOf(target) + move, buttons.length - 1), 0)]?.focus();
  else if (key === "Escape" || (isOverview && key.toLowerCase() === "o")) close();
  else return /^[\p{L}\d]$/u.test(key) && !isOverview && input.focus(); // typing anywhere searches
  event.preventDefault();
}

const links = menu.querySelector("nav");
links.append(
  closing(say("Overview"), actions.overview),
  closing(say("Pen"), actions.pen),
  closing(say("Blank board"), actions.board),
  closing(say("Speaker view"), actions.speaker),
  ...(document.fullscreenEnabled
    ? [closing(say("Full screen"), () => document.documentElement.requestFullscreen())]
    : []),
  closing(say("Start again"), slidegen.startAgain),
);
const keys = KEYS.flatMap(([key, meaning]) => [make("dt", {}, key), make("dd", {}, meaning)]);
links.before(found);
menu.append(
  make("dl", {}, ...keys),
  Object.assign(closing("×", null, "menu-close"), { ariaLabel: say("Close") }),
);

input.addEventListener("input", list);
menu.addEventListener("keydown", onKey);
menu.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  const [chosen, box] = [target.closest("li > button"), menu.getBoundingClientRect()];
  if (chosen) goTo(Number(chosen.value));
  else if (target === menu && (x < box.left || x > box.right || y < box.top || y > box.bottom)) close();
});
slidegen.menu = { fill, go };
