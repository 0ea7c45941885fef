import { log, sqrt } from "./math.js";
import { locationText, parameterDigits, parameterText } from "../sliders/numbers.js";
import { zScore } from "./numerics.js";

const squared = (text) => `${text.includes(" ") ? `(${text})` : text}²`;

export const normal = (mean, sd, byVariance) => ({
  name: `Normal(${locationText(mean, { sd, support: [] }, parameterDigits(mean))}, ${byVariance ? squared(parameterText(sd)) : parameterText(sd)})`,
  support: [-Infinity, Infinity],
  mean,
  sd,
  mode: mean,
  logPdf: (x) => -(((x - mean) / sd) ** 2) / 2 - log(sd * sqrt(2 * Math.PI)),
  quantile: (p) => mean + sd * zScore(p),
});
