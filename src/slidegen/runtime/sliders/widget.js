// Connects one explore() widget's controls to its figure and numbers.
import { drawChart } from "./chart.js";
import { asText, intervalText, locationText } from "./numbers.js";
import { densityPlan, predictivePlan, rolesInView } from "./plan.js";
import { scenarioOf } from "./scenario.js";

/** `onChange` hears of each change that is made here. */
export function startWidget(root, style, onChange) {
  const settings = JSON.parse(root.dataset.settings);
  const form = root.querySelector("form");
  const svg = root.querySelector(".explore-chart");
  const switches = [...form.querySelectorAll("[type=checkbox]")];
  const sliders = Object.fromEntries(
    [...form.querySelectorAll("[type=range]")].map((range) => [
      range.name,
      {
        range,
        box: range.nextElementSibling,
        start: Number(range.defaultValue),
        low: Number(range.min),
        high: Number(range.max),
        stride: Number(range.dataset.stride),
      },
    ]),
  );
  const values = {};
  const isOn = (name) => form.elements[`show-${name}`].checked;
  const scenario = scenarioOf(settings);
  let axes, announcing;

  function set(name, wanted, typedIn) {
    const { range, box, start, low, high } = sliders[name];
    const most = name === "y" ? Math.min(high, values.n) : high;
    const value = Math.min(Math.max(range.step === "1" ? Math.round(wanted) : wanted, low), most);
    if (!Number.isFinite(value)) return;
    values[name] = value;
    range.max = box.max = most;
    range.value = value;
    if (box !== typedIn) box.value = value === start ? box.defaultValue : value;
    if (name === "n" && "y" in values) set("y", values.y);
  }

  function redraw() {
    const state = scenario(values);
    const numbers = {};
    let shade;
    for (const role of ["prior", "posterior"]) {
      const { name, mean, sd, quantile } = state[role];
      shade = [quantile(0.025), quantile(0.975)];
      Object.assign(numbers, {
        [role]: name,
        [`${role}.mean`]: locationText(mean, state[role], settings.digits),
        [`${role}.sd`]: asText(sd, settings.digits),
        [`${role}.interval`]: intervalText(shade, state[role], settings.digits),
      });
    }
    for (const output of root.querySelectorAll("output")) output.value = numbers[output.name];
    const curves = ["posterior", "likelihood", "prior"]
      .filter((role) => state[role] && isOn(role))
      .map((role) => ({ ...state[role], role }));
    const predictive = isOn("predictive");
    const small = root.matches(".narrow") || (root.closest(".reading") && innerWidth < 600);
    const held = isOn("hold") && axes?.predictive === predictive ? axes : null;
    const plan = predictive ? predictivePlan(state.predictive(), held) : densityPlan(curves, held, settings);
    axes = { x: plan.x, top: plan.top, predictive };
    drawChart(svg, plan, {
      style,
      size: small ? [530, 300] : [728, 405],
      xlabel: predictive ? "next observation" : settings.xlabel,
      title: settings.title,
      shade: isOn("interval") && shade,
    });
    const [mean, sd, interval] = ["mean", "sd", "interval"].map((part) => numbers[`posterior.${part}`]);
    const result = `Posterior ${numbers.posterior} with mean ${mean}, sd ${sd}, 95% interval ${interval}.`;
    svg.setAttribute("aria-label", result);
    return result;
  }

  const snapshot = () => ({
    values,
    on: switches.map((box) => box.checked),
  });

  function changed() {
    const result = redraw();
    onChange(snapshot());
    // A screen reader hears where the drag ended, not every point on the way.
    clearTimeout(announcing);
    announcing = setTimeout(() => (root.querySelector(".explore-status").textContent = result), 400);
  }

  function reset() {
    for (const [name, { start }] of Object.entries(sliders)) set(name, start);
    for (const box of switches) box.checked = box.defaultChecked;
  }

  const onStride = (value, stride) => Number((Math.round(value / stride) * stride).toPrecision(14));
  for (const [name, { range, box, low, high, stride }] of Object.entries(sliders)) {
    // A slider takes any value, so that it can start at the scenario's. Dragged or keyed, it goes by round ones.
    range.addEventListener("input", (event) => {
      const value = range.valueAsNumber;
      set(name, event.isTrusted && value > low && value < high ? onStride(value, stride) : value);
    });
    box.addEventListener("input", () => box.valueAsNumber >= low && set(name, box.valueAsNumber, box));
    box.addEventListener("change", () => {
      set(name, box.value === "" ? values[name] : box.valueAsNumber);
      changed();
    });
    range.parentElement.addEventListener("keydown", (event) => {
      const direction = {
        ArrowUp: 1,
        ArrowDown: -1,
        ...(event.target === range && { ArrowRight: 1, ArrowLeft: -1 }),
      }[event.key];
      if (!direction) return;
      event.preventDefault();
      set(name, onStride(values[name] + direction * stride * (event.shiftKey ? 10 : 0.501), stride));
      changed();
    });
  }
  form.addEventListener("input", changed);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    reset();
    changed();
  });

  function restore(message) {
    for (const name of Object.keys(sliders)) set(name, Number(message.values[name]));
    switches.forEach((box, index) => (box.checked = message.on[index]));
    redraw();
  }

  reset();
  settings.kept = rolesInView(scenario(values), settings.window);
  redraw();
  root.classList.add("live");
  return { snapshot, restore };
}
