// From the sliders' values to the curves. Nothing here belongs to one model: each comes as its rules.
import { ceil, floor, hypot, max, min, sqrt } from "../families/math.js";
import { FAMILIES } from "../families/index.js";
import { compiled, mapped } from "./rules.js";
import { tabulated } from "./tabulated.js";

/** Gives a function from the values to the prior, the likelihood (null with no data), the posterior and the predictive. */
export function scenarioOf({ model, table, noted }) {
  const [rules, likelihoodRules, updateRules] = [model.rules, model.likelihood, model.update].map(compiled);
  const member = (parameters) => ({
    ...FAMILIES[model.family](...Object.values(parameters), noted),
    parameters,
  });
  const following = (parameterRules, names) => member(mapped(parameterRules, (rule) => rule(names)));
  const updated = (prior, data) => following(updateRules, { ...data, ...prior.parameters });
  const formula = table && tabulated(table);

  /** Where most new observations fall. */
  function predictiveRange(posterior, data) {
    const [low, middle, high] = [0.16, 0.5, 0.84].map((p) => ({
      ...data,
      x: max(posterior.quantile(p), posterior.support[0] + 1e-9),
    }));
    const spread = hypot(sqrt(rules.variance(middle)), (rules.mean(high) - rules.mean(low)) / 2);
    const [first, last] = [rules.mean(middle) - 4 * spread, rules.mean(middle) + 4 * spread];
    const range = model.counts ? [floor(first), ceil(last) + 2] : [first, last];
    return [max(range[0], model.outcomes[0] ?? -Infinity), min(range[1], model.outcomes[1] ?? Infinity)];
  }

  function predictive(posterior, data) {
    const names = { ...data };
    const logDensity = (x, y) => rules.logDensity(Object.assign(names, { x, y }));
    function byBayesRule(y) {
      const next = updated(posterior, { ...data, n: 1, sum: y });
      return logDensity(next.mean, y) + posterior.logPdf(next.mean) - next.logPdf(next.mean);
    }
    const byAveraging = (y) => posterior.average((x) => logDensity(x, y));
    return {
      discrete: model.counts,
      range: predictiveRange(posterior, data),
      logPdf: formula ? byAveraging : byBayesRule,
    };
  }

  return (values) => {
    const data = { ...values, sum: rules.sum(values) };
    // A Gamma's rate is the one parameter that may have another's slider in its place.
    const parameter = (_, name) => values[`prior.${name}`] ?? values[name] ?? 1 / values.scale;
    const prior = formula ?? member(mapped(updateRules, parameter));
    const likelihood = values.n ? following(likelihoodRules, data) : null;
    const posterior = !likelihood ? prior : formula ? tabulated(table, likelihood) : updated(prior, data);
    return { prior, likelihood, posterior, predictive: () => predictive(posterior, data) };
  };
}
