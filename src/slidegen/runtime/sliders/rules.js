// A model's rules, which Python declares once and prints as JavaScript.
import { log, sqrt } from "../families/math.js";
import { xlogy } from "../families/numerics.js";

const FUNCTIONS = { sqrt, log, lgamma: (x) => jStat.gammaln(x), xlogy };

export const mapped = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

/** From each rule's name and script to its name and a function of the named values. */
export const compiled = (scripts) =>
  mapped(scripts, (script) => new Function("f", `return v=>${script}`)(FUNCTIONS));
