// The update formulas, once more for the sliders. A test holds them to the Python ones.
(() => {
  const { exp, log, sqrt, min, max, abs } = Math;
  const LARGE = 1e4; // past this, jStat's series are slow or stop early, and an expansion is exact enough
  const xlogy = (x, y) => (x === 0 ? 0 : x * log(y));
  const zScore = (p) => -Math.SQRT2 * jStat.erfcinv(2 * p);
  const { asText, locationText, parameterDigits } = slidegen;
  const parameter = (value) => asText(value, parameterDigits(value));
  const named = (family, ...parameters) => `${family}(${parameters.map(parameter).join(", ")})`;

  function logUnitGamma(shape, y) {
    if (shape < LARGE) return xlogy(shape - 1, y) - y - jStat.gammaln(shape);
    const mode = shape - 1;
    const away = (y - mode) / mode;
    return mode * (Math.log1p(away) - away) - log(2 * Math.PI * mode) / 2 - 1 / (12 * mode);
  }

  /** A quantile from the first four moments (Cornish-Fisher). */
  function nearlyNormal(p, mean, sd, skew, kurtosis) {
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
  function solve(p, cdf, pdf, guess, top) {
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

  function gamma(shape, rate) {
    const unitPdf = (y) => exp(logUnitGamma(shape, y));
    const unitQuantile = (p) => {
      const guess = nearlyNormal(p, shape, sqrt(shape), 2 / sqrt(shape), 6 / shape);
      return shape > LARGE
        ? guess
        : solve(p, (y) => jStat.lowRegGamma(shape, y), unitPdf, shape > 1 ? guess : 1, 2 * shape + 50);
    };
    return {
      name: named("Gamma", shape, rate),
      support: [0, Infinity],
      mean: shape / rate,
      sd: sqrt(shape) / rate,
      mode: max(shape - 1, 0) / rate,
      logPdf: (x) => logUnitGamma(shape, rate * x) + log(rate),
      quantile: (p) => unitQuantile(p) / rate,
    };
  }

  function beta(a, b) {
    const total = a + b;
    const mean = a / total;
    const sd = sqrt((mean * (b / total)) / (total + 1));
    const constant = log(total) - logUnitGamma(total, total);
    const logPdf = (x) => logUnitGamma(a, total * x) + logUnitGamma(b, total * (1 - x)) + constant;
    function quantile(p) {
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
      if (jStat.ibeta(0.5, a, b) < p - 1e-9) return 1 - beta(b, a).quantile(1 - p);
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

  const normal = (mean, sd) => ({
    name: `Normal(${locationText(mean, { sd, support: [] }, parameterDigits(mean))}, ${parameter(sd)})`,
    support: [-Infinity, Infinity],
    mean,
    sd,
    mode: mean,
    logPdf: (x) => -(((x - mean) / sd) ** 2) / 2 - log(sd * sqrt(2 * Math.PI)),
    quantile: (p) => mean + sd * zScore(p),
  });

  // A predictive needs only its heights and the range to draw them over.
  const counts = (mean, sd, logPdf) => ({
    discrete: true,
    range: [max(Math.floor(mean - 4 * sd), 0), Math.ceil(mean + 4.5 * sd) + 1],
    logPdf,
  });
  const coin = (p) => ({ discrete: true, range: [0, 1], logPdf: (y) => log(y ? p : 1 - p) });
  const spread = (mean, sd, logPdf) => ({ range: [mean - 3.5 * sd, mean + 3.5 * sd], logPdf });

  /** For each model: the conjugate prior and update, and `mixed`, the predictive of any other posterior. */
  const MODELS = {
    poisson: {
      prior: (v) => gamma(v.shape, v.rate),
      likelihood: (v) => gamma(v.n * v.mean + 1, v.n),
      posterior: (v) => gamma(v.shape + v.n * v.mean, v.rate + v.n),
      predictive(v, { mean, sd }) {
        const [size, rate] = [v.shape + v.n * v.mean, v.rate + v.n];
        const p = rate / (rate + 1);
        return counts(mean, sqrt(mean + sd * sd), (y) => beta(size, y + 1).logPdf(p) + log(p / (size + y)));
      },
      mixed: (v, { mean, sd }, average) =>
        counts(mean, sqrt(mean + sd * sd), (y) => {
          const constant = logUnitGamma(y + 1, y + 1) - y * log(y + 1) + y + 1;
          return average((rate) => xlogy(y, rate) - rate + constant);
        }),
    },
    binomial: {
      prior: (v) => beta(v.alpha, v.beta),
      likelihood: (v) => beta(v.y + 1, v.n - v.y + 1),
      posterior: (v) => beta(v.alpha + v.y, v.beta + (v.n - v.y)),
      predictive: (v, { mean }) => coin(mean),
      mixed: (v, { mean }) => coin(mean),
    },
    exponential: {
      prior: (v) => gamma(v.shape, v.rate),
      likelihood: (v) => gamma(v.n + 1, v.n * v.mean),
      posterior: (v) => gamma(v.shape + v.n, v.rate + v.n * v.mean),
      predictive(v) {
        const [shape, scale] = [v.shape + v.n, v.rate + v.n * v.mean];
        return {
          range: [0, scale * Math.expm1(3.5 / max(shape, 1.5))],
          logPdf: (y) => log(shape / scale) - (shape + 1) * Math.log1p(y / scale),
        };
      },
      mixed: (v, posterior, average) => ({
        range: [0, 4 / posterior.quantile(0.5)],
        logPdf: (y) => average((rate) => log(rate) - rate * y),
      }),
    },
    normal: {
      prior: (v) => normal(v["prior.mean"], v.sd),
      likelihood: (v) => normal(v.mean, v.sigma / sqrt(v.n)),
      posterior(v) {
        const weight = (v.n * v.sd ** 2) / v.sigma ** 2;
        return normal(
          v["prior.mean"] / (1 + weight) + v.mean * (weight / (1 + weight)),
          v.sd / sqrt(1 + weight),
        );
      },
      predictive: (v, { mean, sd }) =>
        spread(mean, Math.hypot(sd, v.sigma), normal(mean, Math.hypot(sd, v.sigma)).logPdf),
      mixed(v, posterior, average) {
        const noise = normal(0, v.sigma);
        return spread(
          posterior.quantile(0.5),
          Math.hypot(posterior.quantile(0.84) - posterior.quantile(0.5), v.sigma),
          (y) => average((mean) => noise.logPdf(y - mean)),
        );
      },
    },
  };

  /** The index of the last of the sorted values that is at most `value`, and never the very last. */
  function indexBelow(sorted, value) {
    let [low, high] = [0, sorted.length - 1];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (sorted[middle] <= value) low = middle;
      else high = middle;
    }
    return low;
  }

  /** The change of variable in quadrature.py. An end that is null is infinite. */
  function stretch([low, high]) {
    if (low === null && high === null)
      return { x: Math.sinh, t: Math.asinh, logSlope: (x) => log(Math.hypot(1, x)) };
    if (low === null)
      return { x: (t) => high - exp(-t), t: (x) => -log(high - x), logSlope: (x) => log(high - x) };
    if (high === null)
      return { x: (t) => low + exp(t), t: (x) => log(x - low), logSlope: (x) => log(x - low) };
    return {
      x: (t) => low + (high - low) / (1 + exp(-t)),
      t: (x) => log((x - low) / (high - x)),
      logSlope: (x) => log(((x - low) * (high - x)) / (high - low)),
    };
  }

  /** A precomputed prior times a likelihood, by the trapezoid rule on a grid that closes in on the mass. */
  function tabulated(table, likelihood) {
    const axis = stretch(table.support);
    const logPrior = (t) => {
      const i = indexBelow(table.t, t);
      return (
        table.log[i] + ((table.log[i + 1] - table.log[i]) * (t - table.t[i])) / (table.t[i + 1] - table.t[i])
      );
    };
    const height = (t) => logPrior(t) + (likelihood ? likelihood.logPdf(axis.x(t)) : 0);
    const evenly = (from, to, count) =>
      Array.from({ length: count + 1 }, (_, i) => from + ((to - from) * i) / count);
    let grid = table.t;
    let heights = grid.map(height);
    for (const [count, depth] of [
      [60, 30],
      [200, 30],
      [300, 14],
      [900, 7],
    ]) {
      const floor = max(...heights) - depth;
      const from = grid[max(heights.findIndex((h) => h > floor) - 1, 0)];
      const to = grid[min(heights.findLastIndex((h) => h > floor) + 1, grid.length - 1)];
      const finer = evenly(from, to, count).slice(1, -1);
      const [merged, mergedHeights] = [[], []];
      for (let i = 0, j = 0; i < grid.length;) {
        const isFiner = j < finer.length && finer[j] < grid[i];
        merged.push(isFiner ? finer[j] : grid[i]);
        mergedHeights.push(isFiner ? height(finer[j++]) : heights[i++]);
      }
      [grid, heights] = [merged, mergedHeights];
    }
    const top = max(...heights);
    const points = grid.map(axis.x);
    const values = heights.map((h) => exp(h - top));
    const weights = values.map(
      (value, i) => (value * ((grid[i + 1] ?? grid[i]) - (grid[i - 1] ?? grid[i]))) / 2,
    );
    const below = [0];
    for (let i = 1; i < grid.length; i++)
      below.push(below[i - 1] + ((values[i] + values[i - 1]) * (grid[i] - grid[i - 1])) / 2);
    const area = below.at(-1);
    const expected = (of) =>
      weights.reduce((sum, weight, i) => (weight > 1e-16 * area ? sum + weight * of(points[i]) : sum), 0) /
      area;
    const mean = expected((x) => x);
    const support = [table.support[0] ?? -Infinity, table.support[1] ?? Infinity];
    const quantile = (p) => {
      const i = indexBelow(below, p * area);
      return axis.x(grid[i] + ((grid[i + 1] - grid[i]) * (p * area - below[i])) / (below[i + 1] - below[i]));
    };
    // Only Python can tell that a heavy tail has no mean or sd.
    const moments = likelihood
      ? { mean, sd: sqrt(expected((x) => (x - mean) ** 2)) }
      : { mean: Number(table.mean), sd: Number(table.sd) };
    let sample; // equally likely values, for the predictive
    return {
      name: "",
      support,
      ...moments,
      spread: min(moments.sd || Infinity, quantile(0.75) - quantile(0.25)),
      quantile,
      logPdf(x) {
        const t = min(max(axis.t(x), -25, table.t[0]), 25, table.t.at(-1));
        return height(t) - top - log(area) - axis.logSlope(axis.x(t));
      },
      average(logOf) {
        sample ??= Array.from({ length: 300 }, (_, i) => quantile((i + 0.5) / 300));
        return log(sample.reduce((sum, x) => sum + exp(logOf(x)), 0) / sample.length);
      },
    };
  }

  const priors = new WeakMap();

  /** Prior, likelihood (null with no data) and posterior for the sliders' values, and the predictive on request. */
  slidegen.update = ({ model, custom }, values) => {
    const formulas = MODELS[model];
    if (custom && !priors.has(custom)) priors.set(custom, tabulated(custom));
    const prior = custom ? priors.get(custom) : formulas.prior(values);
    const likelihood = values.n ? formulas.likelihood(values) : null;
    const posterior = !likelihood
      ? prior
      : custom
        ? tabulated(custom, likelihood)
        : formulas.posterior(values);
    const predictive = () =>
      custom ? formulas.mixed(values, posterior, posterior.average) : formulas.predictive(values, posterior);
    return { prior, likelihood, posterior, predictive };
  };
})();
