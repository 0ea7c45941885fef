import { exp, log, min, sqrt } from "./math.js";
import { named } from "../sliders/numbers.js";
import { gamma } from "./gamma.js";
import { LARGE, logUnitGamma, nearlyNormal, solve, zScore } from "./numerics.js";

export function beta(a, b) {
  const total = a + b;
  const mean = a / total;
  const sd = sqrt((mean * (b / total)) / (total + 1));
  const constant = log(total) - logUnitGamma(total, total);
  const logPdf = (x) => logUnitGamma(a, total * x) + logUnitGamma(b, total * (1 - x)) + constant;
  function quantile(p, isMirrored) {
    if (min(a, b) > LARGE) {
      const skew = (2 * (b - a) * sqrt(total + 1)) / ((total + 2) * sqrt(a * b));
      return nearlyNormal(
        p,
        mean,
        sd,
        skew,
        (6 * ((a - b) ** 2 * (total + 1) - a * b * (total + 2))) / (a * b * (total + 2) * (total + 3)),
      );
    }
    // Work from the nearer end, where doubles are dense.
    if (!isMirrored && jStat.ibeta(0.5, a, b) < p) return 1 - beta(b, a).quantile(1 - p, true);
    if (b > 1e3 * LARGE) return -Math.expm1(-gamma(a, b + (a - 1) / 2).quantile(p));
    return solve(
      p,
      (x) => jStat.ibeta(x, a, b),
      (x) => exp(logPdf(x)),
      mean + sd * zScore(p),
      0.6,
    );
  }
  return {
    name: named("Beta", a, b),
    support: [0, 1],
    mean,
    sd,
    mode: (a - 1) / (total - 2),
    logPdf,
    quantile,
  };
}
