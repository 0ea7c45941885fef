// The figure and the table of one widget, for the last values that were possible.
import { say } from "../deck/say.js";
import { max } from "../families/math.js";
import { drawChart } from "./chart.js";
import { asText, intervalText, locationText } from "./numbers.js";
import { densityPlan, predictivePlan } from "./plan.js";

const NARROWEST = 530; // the legend needs this many units; a chart with fewer pixels is scaled down

/** explore.css makes long text smaller, so that its box keeps its size. */
export const noteLength = (field) => field.style.setProperty("--length", field.value.length || 1);

/** Draws the `curves` that `isOn` asks for, notes the axes in `state`, and returns the result in words. */
export function drawView(root, curves, state, isOn, settings, style) {
  const numbers = {};
  let shade;
  for (const role of ["prior", "posterior"]) {
    const { name, mean, sd, quantile } = curves[role];
    shade = [quantile(0.025), quantile(0.975)];
    Object.assign(numbers, {
      [role]: name,
      [`${role}.mean`]: locationText(mean, curves[role], settings.digits),
      [`${role}.sd`]: asText(sd, settings.digits),
      [`${role}.interval`]: intervalText(shade, curves[role], settings.digits),
    });
  }
  const svg = root.querySelector(".explore-chart");
  const [width, height] = [svg.clientWidth || NARROWEST, svg.clientHeight || NARROWEST]; // a hidden slide has no size
  for (const output of root.querySelectorAll("output")) {
    output.value = say(numbers[output.name]);
    noteLength(output);
  }
  const shown = ["posterior", "likelihood", "prior"].filter(isOn).map((role) => ({ ...curves[role], role }));
  const predictive = isOn("predictive");
  const held = isOn("hold") && state.axes?.predictive === predictive ? state.axes : null;
  const plan = predictive
    ? predictivePlan(curves.predictive(), held)
    : densityPlan(shown, held, state.settled?.x ?? settings.window, settings.ignored);
  const indent = drawChart(svg, plan, {
    style,
    size: [width, height].map((side) => side * max(NARROWEST / width, 1)),
    indent: state.settled?.indent ?? 0,
    xlabel: predictive ? say("next observation") : settings.xlabel,
    title: settings.title,
    shade: isOn("interval") && shade,
  });
  state.axes = { x: plan.x, top: plan.top, indent, predictive };
  const [mean, sd, interval] = ["mean", "sd", "interval"].map((part) => numbers[`posterior.${part}`]);
  const name = say(`${settings.role ? "" : "Posterior "}${numbers.posterior}`);
  return `${name} ${say(`with mean ${mean}, sd ${sd}, 95% interval ${interval}.`)}`;
}
