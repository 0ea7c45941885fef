// The pen and its tools. Whatever is drawn in one window is told to the other.
import { say } from "./deck/say.js";
import { make } from "./deck/slides.js";
import { followHand } from "./pen/hand.js";
import { allInk, put, setAllInk, showWet, strokesOn, surfaceOf } from "./pen/sheets.js";
import { erased } from "./pen/strokes.js";

const COLOURS = ["red", "blue", "green", "plain"];
const UNSAVED = say("This browser cannot store the ink, so a reload will lose it.");
const { here } = slidegen;
const warning = make("span", { role: "status" });
let [tool, isOn, boardOf] = [COLOURS[0], false, null];
let earlier = {}; // each sheet's strokes before each change

const sheet = () => ({ index: here(), side: boardOf === here() ? "board" : "slide" });
const historyOf = ({ index, side }) => (earlier[`${index} ${side}`] ??= []);
const tell = (news) => slidegen.tell("pen", news);

function refresh() {
  if (boardOf !== here()) boardOf = null;
  for (const board of document.querySelectorAll(".pen-board.shown")) board.classList.remove("shown");
  if (isOn || boardOf !== null) surfaceOf(sheet()).closest(".pen-board")?.classList.add("shown");
  document.body.classList.toggle("pen-in-hand", isOn);
  for (const button of tools.querySelectorAll("[aria-pressed]"))
    button.ariaPressed = button.name === "board" ? boardOf !== null : button.name === tool;
}

function save() {
  warning.textContent = slidegen.ink.save(allInk()) ? "" : UNSAVED;
}

function change(where, strokes) {
  put(where, strokes);
  save();
  tell({ where, strokes });
}

function begin(isEraserEnd) {
  const where = sheet();
  const before = strokesOn(where);
  let [strokes, reached] = [before, 0];
  function erase(points) {
    strokes = erased(strokes, points[reached], points.at(-1));
    reached = points.length - 1;
    if (strokes.length < strokesOn(where).length) change(where, strokes);
  }
  function draw(points) {
    const wet = { colour: tool, points };
    strokes = [...before, wet];
    showWet(where, wet);
    tell({ where, wet });
  }
  function end() {
    if (strokes.length !== before.length) historyOf(where).push(before);
    change(where, strokes);
  }
  return { move: isEraserEnd || tool === "eraser" ? erase : draw, end };
}

const undo = () => change(sheet(), historyOf(sheet()).pop() ?? strokesOn(sheet()).slice(0, -1));

function clear() {
  historyOf(sheet()).push(strokesOn(sheet()));
  change(sheet(), []);
}

function clearAll() {
  if (!confirm(say("Remove the ink from every slide and board of this lecture? This cannot be undone.")))
    return;
  hear({ all: [] });
  tell({ all: [] });
}

function set(on, board) {
  [isOn, boardOf] = [on, board ? here() : null];
  tell({ board: boardOf });
  refresh();
}
const toggle = () => set(!isOn, false);
const toggleBoard = () => set(isOn || boardOf === null, boardOf === null);

function hear({ where, wet, strokes, all, board = boardOf }) {
  if (wet) return showWet(where, wet);
  if (strokes) {
    put(where, strokes);
    historyOf(where).length = 0; // undoing from it would drop the other window's strokes
  }
  if (all) {
    setAllInk(all);
    earlier = {};
  }
  if (strokes || all) save();
  boardOf = board;
  refresh();
}

function load() {
  earlier = {};
  setAllInk(slidegen.ink.load());
  refresh();
}

function onKey(event) {
  if (!isOn || document.querySelector(".deck-menu").open || event.target.matches?.("input")) return;
  if (event.key === "Escape") toggle();
  else if (event.key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey)) undo();
  else return;
  event.preventDefault();
}

const choose = (name, label, more) =>
  make("button", { name, ariaPressed: false, onclick: () => ((tool = name), refresh()), ...more }, label);
const tools = make(
  "div",
  { className: "pen-tools", role: "group", ariaLabel: say("Pen") },
  ...COLOURS.map((name) => choose(name, "", { className: `ink-${name}`, ariaLabel: say(`${name} ink`) })),
  choose("eraser", say("Erase")),
  make("button", { onclick: undo }, say("Undo")),
  make("button", { onclick: clear }, say("Clear")),
  make("button", { onclick: clearAll }, say("Clear all")),
  choose("board", say("Board"), { onclick: toggleBoard }),
  make("button", { onclick: toggle }, say("Done")),
  warning,
);

document.body.append(tools);
followHand(begin);
addEventListener("keydown", onKey, true);
// Another tab with this lecture would otherwise write over this one's ink.
addEventListener("storage", () => JSON.stringify(slidegen.ink.load()) !== JSON.stringify(allInk()) && load());
slidegen.onMove(refresh);
slidegen.whenJoined(() => tell({ all: allInk(), board: boardOf }));
slidegen.pen = { toggle, toggleBoard, hear, load };
load();
