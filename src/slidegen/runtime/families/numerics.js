// What the families share. jStat, which loads first, has the special functions.
import { abs, exp, log } from "./math.js";

export const LARGE = 1e4; // past this, jStat's series are slow or stop early, and an expansion is exact enough
export const xlogy = (x, y) => (x === 0 ? 0 : x * log(y));
export const zScore = (p) => -Math.SQRT2 * jStat.erfcinv(2 * p);

export function logUnitGamma(shape, y) {
  if (shape < LARGE) return xlogy(shape - 1, y) - y - jStat.gammaln(shape);
  const mode = shape - 1;
  const away = (y - mode) / mode;
  return mode * (Math.log1p(away) - away) - log(2 * Math.PI * mode) / 2 - 1 / (12 * mode);
}

/** A quantile from the first four moments (Cornish-Fisher). */
export function nearlyNormal(p, mean, sd, skew, kurtosis) {
  const z = zScore(p);
  return (
    mean +
    sd *
      (z +
        (skew * (z * z - 1)) / 6 +
        (kurtosis * (z ** 3 - 3 * z)) / 24 -
        (skew ** 2 * (2 * z ** 3 - 5 * z)) / 36)
  );
}

/** Solves cdf(x) = p by Newton's method in log x, halving the bracket when a step would leave it. */
export function solve(p, cdf, pdf, guess, top) {
  let [low, high] = [-708, log(top)];
  if (cdf(exp(low)) >= p) return 0;
  let t = guess > 0 && guess < top ? log(guess) : high - 1;
  for (let round = 0; round < 80; round++) {
    const x = exp(t);
    const share = cdf(x);
    if (share < p) low = t;
    else high = t;
    const step = (share * log(share / p)) / (x * pdf(x));
    if (abs(step) < 1e-9) return exp(t - step);
    t = t - step > low && t - step < high ? t - step : (low + high) / 2;
  }
  return exp(t);
}
