// Bundles ./runtime, and cuts the npm packages down to what a deck loads, into ./vendor. Run by hatch_build.py.
import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { buildSync, transformSync } from "esbuild";
import postcss from "postcss";

const read = (path) => readFileSync(`node_modules/${path}`, "utf8");
const copy = (path, name = basename(path)) => copyFileSync(`node_modules/${path}`, `vendor/${name}`);
const write = (name, text) =>
  writeFileSync(`vendor/${name}`, transformSync(text, { loader: name.split(".").pop(), minify: true }).code);

mkdirSync("vendor/licenses", { recursive: true });
for (const name of ["reveal.js", "katex", "jstat", "@fontsource/source-sans-3"]) {
  copy(`${name}/LICENSE`, `licenses/${basename(name)}.txt`);
}
copy("reveal.js/dist/reveal.js");
copy("katex/dist/katex.min.js", "katex.js");

// slidegen has its own print and reading layouts and backgrounds, its own overview and menu,
// and no transitions, arrows or lightbox.
const unused =
  /print|reveal:+after|\.controls|\.rtl|\.roll|\.stack|\.r-(?!overlay-button)|overview|jump-to|playback|navigate-|preview|zoomed|speaker-notes|show-notes|background|spinner|reveal-scroll|scrollbar|transition|\.(zoom|convex|concave|cube|page|fade|slide)\b|lightbox|auto-animate|parallax|hljs|\.fragment\.(?!visible|disabled)/;
const reveal = postcss.parse(read("reveal.js/dist/reveal.css"));
reveal.walkAtRules("keyframes", (rule) => void rule.remove());
reveal.walkAtRules("media", (rule) => void (rule.params.includes("print") && rule.remove()));
reveal.walkRules((rule) => {
  const kept = rule.selectors.filter((selector) => !unused.test(selector));
  if (kept.length) rule.selectors = kept;
  else rule.remove();
});
// These would hide the colours that an author's own CSS gives the body.
reveal.walkRules(".reveal-viewport", (rule) =>
  rule.walkDecls(/^(color|background-color|line-height)$/, (line) => line.remove()),
);
write("reveal.css", reveal.toString());

// Every browser that runs reveal.js reads WOFF2, so the other formats stay behind.
const withFonts = (css, folder) =>
  css.replace(/src:\s*url\([^)]*?([\w-]+\.woff2)\)[^;}]*/g, (_, font) => {
    copy(`${folder}/${font}`);
    return `src:url(${font})`;
  });
// Figures ask for the math font upright, and WebKit would then pass over one that has only italics.
const upright = "@font-face{font-family:KaTeX_Math;src:url(KaTeX_Math-Italic.woff2)}";
write("katex.css", withFonts(read("katex/dist/katex.min.css"), "katex/dist/fonts") + upright);

// Greek is a family of its own, so that figures can take their Greek letters from the math font.
const faces = ["400", "400-italic", "600"]
  .flatMap((face) => read(`@fontsource/source-sans-3/${face}.css`).match(/\/\* [^]*?}/g))
  .filter((face) => /-(latin|latin-ext|greek|cyrillic)-\d/.test(face))
  .map((face) =>
    face.includes("-greek-") ? face.replace("'Source Sans 3'", "'Source Sans 3 Greek'") : face,
  );
write("fonts.css", withFonts(faces.join("\n"), "@fontsource/source-sans-3/files"));

// The sliders need jStat's special functions only.
const jstat = ["core", "special"].map((part) => read(`jstat/src/${part}.js`)).join("\n");
write("jstat.js", `/*! jStat, MIT licence */\nwindow.jStat=(function(){${jstat};return jStat})();`);

// Each file at the top of runtime/ is a page's script. They become classic ones: browsers refuse modules from file://.
const entryPoints = readdirSync("runtime")
  .filter((name) => name.endsWith(".js"))
  .map((name) => `runtime/${name}`);
// For `slidegen words`: what the scripts give to say(), with {} for each part that they fill in.
const said = readdirSync("runtime", { recursive: true })
  .filter((name) => name.endsWith(".js"))
  .flatMap((name) => [...readFileSync(`runtime/${name}`, "utf8").matchAll(/\bsay\(\s*(["`])(.+?)\1/g)])
  .map((match) => match[2].replace(/\$\{.*?\}/g, "{}"));
writeFileSync("vendor/words.json", JSON.stringify([...new Set(said)].sort()));
buildSync({ entryPoints, outdir: "vendor", bundle: true, format: "iife", minify: true });
