// A model's rules, which Python declares once and prints as JavaScript.
import { xlogy } from "../families/numerics.js";

const FUNCTIONS = { sqrt: Math.sqrt, log: Math.log, lgamma: (x) => jStat.gammaln(x), xlogy };

/** From each rule's name and script to its name and a function of the named values. */
export function compiled(scripts) {
  const entries = Object.entries(scripts).map(([name, script]) => {
    const rule = new Function("v", "f", `return ${script}`);
    return [name, (values) => rule(values, FUNCTIONS)];
  });
  return Object.fromEntries(entries);
}
