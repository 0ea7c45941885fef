import { log, sqrt } from "./math.js";
import { locationText, parameterDigits, parameterText } from "../sliders/numbers.js";
import { zScore } from "./numerics.js";

export const normal = (mean, sd) => ({
  name: `Normal(${locationText(mean, { sd, support: [] }, parameterDigits(mean))}, ${parameterText(sd)})`,
  support: [-Infinity, Infinity],
  mean,
  sd,
  mode: mean,
  logPdf: (x) => -(((x - mean) / sd) ** 2) / 2 - log(sd * sqrt(2 * Math.PI)),
  quantile: (p) => mean + sd * zScore(p),
});
