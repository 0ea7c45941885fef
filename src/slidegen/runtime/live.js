// The preview: after each build, swap in the slides that changed. `slidegen serve` adds this to every page.
const SLIDES = ".slides > section";
const loadedAs = document.currentScript.dataset.version;
let shown; // the page as it was last fetched
let position; // kept while a half-saved file has too few slides
let events;
let queue = Promise.resolve();

async function fetchPage() {
  const response = await fetch(location.pathname);
  // A save may fall between the page's loading and this script's first look at it.
  if (!shown && response.headers.get("ETag") !== `"${loadedAs}"`) location.reload();
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  page.querySelector("script[data-version]").remove();
  const slides = [...page.querySelectorAll(SLIDES)];
  page.querySelector(".slides")?.replaceChildren();
  return { slides, texts: slides.map((slide) => slide.outerHTML), frame: page.documentElement.outerHTML };
}

function showErrors(errors) {
  document.getElementById("slidegen-errors")?.remove();
  if (!errors.length) return;
  const panel = Object.assign(document.createElement("pre"), {
    id: "slidegen-errors",
    role: "alert",
    textContent: errors.join("\n"),
  });
  panel.style.cssText =
    "position:fixed;inset:auto 0 0;z-index:99;max-height:30vh;overflow:auto;margin:0;padding:10px 16px;border-radius:0;background:#8c1d18;color:#fff;font-size:15px;line-height:1.4;white-space:pre-wrap";
  document.body.append(panel);
}

function swap(next) {
  const present = document.querySelectorAll(SLIDES);
  const place = position ?? Reveal.getIndices();
  next.slides.forEach((slide, index) => {
    if (!present[index]) document.querySelector(".slides").append(slide);
    else if (next.texts[index] !== shown.texts[index]) present[index].replaceWith(slide);
  });
  [...present].slice(next.slides.length).forEach((slide) => slide.remove());
  slidegen.startWidgets?.();
  Reveal.sync();
  Reveal.slide(place.h, 0, place.f);
  position = place.h < next.slides.length ? undefined : place;
  slidegen.refit();
}

async function update({ errors }) {
  showErrors(errors);
  const next = await fetchPage();
  // An empty lecture is an editor halfway through saving.
  if (
    shown?.slides.length > 1 &&
    next.slides.length === 1 &&
    !next.slides[0].firstElementChild.textContent.trim()
  )
    return;
  const hasScripts = next.texts.some(
    (text, index) => text.includes("<script") && text !== shown?.texts[index],
  );
  if (shown && (next.frame !== shown.frame || hasScripts)) {
    const { h, f } = position ?? window.Reveal?.getIndices() ?? {};
    if (h !== undefined) history.replaceState(null, "", `#/${h + 1}/1/${f ?? -1}`);
    location.reload();
  } else if (shown && next.texts.join() !== shown.texts.join()) swap(next);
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
}
addEventListener("keydown", () => (position = undefined));
document.addEventListener("visibilitychange", listen);
listen();
