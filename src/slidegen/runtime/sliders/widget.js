// Connects one explore() widget's controls to its state, and the state to its figure and numbers.
import { say } from "../deck/say.js";
import { max, min } from "../families/math.js";
import { entriesOf, onStride } from "./entries.js";
import { watchGestures } from "./gestures.js";
import { scenarioOf } from "./scenario.js";
import { drawView, noteLength } from "./view.js";

const numberIn = ({ value }) => (value.trim() && isFinite((value = value.replace(",", "."))) ? +value : null);

/** `onChange` hears of each change that is made here. */
export function startWidget(root, style, onChange) {
  const settings = JSON.parse(root.dataset.settings);
  // A lone distribution is a posterior with no data, in the looks of its own role.
  if (settings.role) style = { ...style, roles: { posterior: style.roles[settings.role] } };
  const form = root.querySelector("form");
  const svg = root.querySelector(".explore-chart");
  const switches = [...form.querySelectorAll("[type=checkbox]")];
  const sliders = {};
  const state = {
    entered: {},
    values: {}, // the last entries that were all possible
    ranges: {},
    mean: settings.total?.mean,
    on: Object.fromEntries(switches.map((box) => [box.name.slice(5), box.defaultChecked])),
    settled: null, // the axes that a change of n starts from, so that they stay steady
  };
  for (const range of form.querySelectorAll("[type=range]")) {
    const box = range.nextElementSibling;
    sliders[range.name] = {
      range,
      box,
      label: range.ariaLabel,
      start: (state.entered[range.name] = +range.defaultValue),
      low: +range.min,
      high: +range.max,
      whole: range.step === "1",
      positive: box.min,
    };
  }
  const entries = entriesOf(sliders, settings);
  const scenario = scenarioOf(settings);
  const isLanding = watchGestures(form);
  let announcing;

  /** Whether it is drawn. The predictive has axes of its own, so it stands in for the other curves. */
  const isOn = (name) =>
    state.on[name] &&
    (["hold", "predictive"].includes(name) ||
      (!state.on.predictive &&
        ({ likelihood: state.values.n > 0, interval: state.on.posterior }[name] ?? true)));

  function redraw() {
    let firstFault = "";
    for (const name in sliders) {
      const { range, box, start } = sliders[name];
      const [value, fault] = [state.entered[name], entries.fault(state, name)];
      firstFault ||= fault;
      [range.min, range.max] = state.ranges[name];
      range.value = value ?? state.values[name];
      if (numberIn(box) !== value) box.value = value === start ? box.defaultValue : say(`${value ?? ""}`);
      box.ariaInvalid = !!fault;
      noteLength(box);
    }
    if (!firstFault) state.values = { ...state.entered };
    const result = drawView(root, scenario(state.values), state, isOn, settings, style);
    for (const box of switches) box.checked = isOn(box.name.slice(5));
    if (!settings.role) form.elements["show-likelihood"].disabled = !state.values.n;
    root.querySelector(".explore-fault").textContent = firstFault;
    svg.ariaLabel = firstFault || result;
  }

  const snapshot = () => structuredClone(state);

  function restore(saved) {
    for (const key in state) state[key] = structuredClone(saved[key]);
    redraw();
  }

  function changed() {
    redraw();
    onChange(snapshot());
    // A screen reader hears where the drag ended, not every point on the way.
    clearTimeout(announcing);
    announcing = setTimeout(() => (root.querySelector(".explore-status").textContent = svg.ariaLabel), 400);
  }

  const keepAxes = () => state.axes.predictive || (state.settled = state.axes);

  for (const name in sliders) {
    const { range, box } = sliders[name];
    const stride = +range.dataset.stride;
    function enter(value, isTyped) {
      if (name !== "n") state.settled = null;
      else if (!isTyped) keepAxes();
      entries.enter(state, name, value, isTyped);
      changed();
    }
    const move = (value) => enter(min(max(value, range.min), range.max));
    // A slider takes any value, so that it can start at the scenario's. Dragged or keyed, it goes by round ones.
    range.addEventListener("input", (event) => {
      const value = range.valueAsNumber;
      if (isLanding()) redraw();
      else move(event.isTrusted && value > range.min && value < range.max ? onStride(value, stride) : value);
    });
    range.addEventListener("change", () => entries.settle(state));
    // Not while typing: the 2 of 200 would widen the axes for good.
    for (const type of ["focus", "change"]) box.addEventListener(type, keepAxes);
    box.addEventListener("input", () => enter(numberIn(box), true));
    range.parentElement.addEventListener("keydown", (event) => {
      const direction = {
        ArrowUp: 1,
        ArrowDown: -1,
        ...(event.target === range && { ArrowRight: 1, ArrowLeft: -1 }),
      }[event.key];
      if (!direction) return;
      event.preventDefault();
      move(onStride(state.entered[name] + direction * stride * (event.shiftKey ? 10 : 0.501), stride));
      entries.settle(state);
    });
    entries.fitRange(state, name);
  }
  for (const box of switches)
    box.addEventListener("input", () => {
      const name = box.name.slice(5);
      if (name !== "hold") state.on.predictive = false;
      if (name === "interval") state.on.posterior = true;
      state.on[name] = box.checked;
      changed();
    });

  root.classList.add("live");
  redraw();
  const atStart = snapshot();
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    restore(atStart);
    changed();
  });
  new ResizeObserver(redraw).observe(svg);
  return { snapshot, restore };
}
