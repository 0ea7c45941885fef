// Puts the scripts' text into the lecture's words and decimal mark, by the rules of language.py.
const { decimal, words } = document.currentScript.dataset;
const NUMBER = String.raw`([-−]?(?:\d+(?:[.,]\d+)?(?: × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?|∞))`;
const phrases = JSON.parse(words); // the longest first

const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const patternOf = ([english]) =>
  `(?<![\\p{L}\\d])(${english.split("{}").map(literal).join(NUMBER)})(?![\\p{L}\\d])`;
const finder = new RegExp(phrases.map(patternOf).join("|") || "(?!)", "gu");
// For each group of the finder, the phrase that it starts or belongs to.
const owners = phrases.flatMap((phrase) => phrase[0].split("{}").map(() => phrase));

function replaced(_, ...groups) {
  let at = groups.findIndex((group) => group !== undefined);
  const [english, own] = owners[at];
  const last = at + english.split("{}").length - 1;
  return own.replaceAll("{}", () => (at < last ? groups[++at] : "{}"));
}

const withCommas = (text) =>
  text.replace(/(?<=[\d⁰¹²³⁴⁵⁶⁷⁸⁹]), (?=[-(\d])/g, "; ").replace(/(?<=\d)\.(?=\d)/g, ",");

const say = (text) => (decimal === "," ? withCommas(text) : text).replace(finder, replaced);
window.slidegenSay = say;
document.documentElement.style.setProperty("--scroll-words", JSON.stringify(`${say("scroll sideways")} →`));
