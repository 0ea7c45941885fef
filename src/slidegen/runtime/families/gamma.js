import { exp, log, max, sqrt } from "./math.js";
import { named } from "../sliders/numbers.js";
import { LARGE, logUnitGamma, nearlyNormal, solve } from "./numerics.js";

export function gamma(shape, rate, byScale) {
  const unitPdf = (y) => exp(logUnitGamma(shape, y));
  const unitQuantile = (p) => {
    const guess = nearlyNormal(p, shape, sqrt(shape), 2 / sqrt(shape), 6 / shape);
    return shape > LARGE
      ? guess
      : solve(p, (y) => jStat.lowRegGamma(shape, y), unitPdf, shape > 1 ? guess : 1, 2 * shape + 50);
  };
  return {
    name: named("Gamma", shape, byScale ? 1 / rate : rate),
    support: [0, Infinity],
    mean: shape / rate,
    sd: sqrt(shape) / rate,
    mode: max(shape - 1, 0) / rate,
    logPdf: (x) => logUnitGamma(shape, rate * x) + log(rate),
    quantile: (p) => unitQuantile(p) / rate,
  };
}
