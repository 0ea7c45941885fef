// The preview: after each build, swap in the slides that changed, or load a sheet again. `slidegen serve` adds this to every page.
import { make, slides } from "./deck/slides.js";

const SAVING = 1000; // an editor may delete a file for a moment as it saves
const SIGN =
  "position:fixed;z-index:99;max-height:30vh;overflow:auto;margin:0;padding:8px 16px;border-radius:0;font:15px/1.4 monospace;white-space:pre-wrap;";
const RED = "inset:auto 0 0;background:#8c1d18;color:#fff";
const AMBER = "inset:0 0 auto auto;background:#ffe7a8;color:#1f2733";
const loadedAs = document.currentScript.dataset.version;
let shown; // the page as it was last fetched
let events;
let queue = Promise.resolve();

async function fetchPage() {
  const response = await fetch(location.pathname);
  // A save may fall between the page's loading and this script's first look at it.
  if (!shown && response.headers.get("ETag") !== `"${loadedAs}"`) location.reload();
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  page.querySelector("script[data-version]").remove();
  const slides = [...page.querySelectorAll(".slides > section")];
  page.querySelector(".slides")?.replaceChildren();
  const texts = slides.map((slide) => slide.outerHTML);
  const content = slides.length === 1 ? slides[0].firstElementChild : page.querySelector(".sheet main");
  const isEmpty = content?.textContent.trim() === "";
  const hasPlace = slides.length > 1 || page.body.matches(".sheet"); // that the reader would lose
  return { slides, texts, isEmpty, hasPlace, frame: page.documentElement.outerHTML, exists: response.ok };
}

function showSign(name, sign, look) {
  const old = document.getElementById(`slidegen-${name}`);
  if (sign && sign.textContent === old?.textContent) return;
  old?.remove();
  if (sign) document.body.append(Object.assign(sign, { id: `slidegen-${name}`, style: SIGN + look }));
}

const showErrors = (errors) =>
  showSign("errors", errors.length && make("pre", { role: "alert" }, errors.join("\n")), RED);

function showWarnings(warnings) {
  const count = make("summary", {}, `${warnings.length} warning${warnings.length > 1 ? "s" : ""}`);
  showSign("warnings", warnings.length && make("details", {}, count, warnings.join("\n")), AMBER);
}

function swap(next) {
  const present = slides();
  next.slides.forEach((slide, index) => {
    if (!present[index]) document.querySelector(".deck .slides").append(slide);
    else if (next.texts[index] !== shown.texts[index]) present[index].replaceWith(slide);
  });
  present.slice(next.slides.length).forEach((slide) => slide.remove());
  slidegen.takeNewSlides();
}

async function update({ errors, warnings }) {
  showErrors(errors);
  showWarnings(warnings);
  const next = await fetchPage();
  if (shown?.exists && !next.exists)
    return setTimeout(async () => (await fetchPage()).exists || location.replace("/"), SAVING);
  // An empty lecture is an editor halfway through saving.
  if (shown?.hasPlace && next.isEmpty) return;
  const hasScripts = next.texts.some(
    (text, index) => text.includes("<script") && text !== shown?.texts[index],
  );
  if (shown && (next.frame !== shown.frame || hasScripts)) location.reload();
  else if (shown && next.texts.join() !== shown.texts.join()) swap(next);
  shown = next;
}

// A browser allows six connections to a server, so hidden tabs give theirs up.
function listen() {
  events?.close();
  if (document.hidden && shown) return;
  events = new EventSource("/.slidegen/events");
  events.onmessage = ({ data }) => {
    queue = queue.then(() => update(JSON.parse(data))).catch(() => {});
  };
  events.onerror = () =>
    showErrors(["The preview has stopped, so edits will not show. Run slidegen serve again."]);
}
document.addEventListener("visibilitychange", listen);
listen();
