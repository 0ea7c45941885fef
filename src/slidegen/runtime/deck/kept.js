// Values that are stored with their slides, and find them again after the lecture has been edited.
import { slides } from "./slides.js";

export function hashOf(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
  return hash;
}

export const lecture = location.pathname.replace(/index\.html$/, "");

// Taken at first sight, before sliders change a slide's text.
const marks = new WeakMap();
function markOf(slide) {
  if (!marks.has(slide)) {
    const title = slide.id || slide.querySelector("h1, h2, h3")?.textContent;
    marks.set(slide, [hashOf(slide.firstElementChild.textContent), title ? hashOf(title) : null]);
  }
  return marks.get(slide);
}

/** For each slide now, its index before, if any: by its text, or else its title, or else a neighbour. */
function matched(before, now) {
  const sources = [];
  const free = new Set(before.keys());
  const take = (index, source) =>
    sources[index] === undefined && free.delete(source) && (sources[index] = source);
  for (const part of [0, 1]) {
    const alike = new Map();
    for (const source of free)
      alike.set(before[source][part], [...(alike.get(before[source][part]) ?? []), source]);
    alike.delete(null);
    now.forEach((mark, index) => sources[index] ?? take(index, alike.get(mark[part])?.shift()));
  }
  for (const index of now.keys()) take(index, sources[index - 1] + 1) || take(index, sources[index + 1] - 1);
  return sources;
}

/** `storage` is "localStorage" or "sessionStorage". A browser may refuse either, and then the page remembers. */
export function kept(storage, name) {
  const key = `slidegen ${name} ${lecture}`;
  let unsaved;
  function stored() {
    try {
      return JSON.parse(unsaved ?? window[storage].getItem(key));
    } catch {
      return null;
    }
  }
  return {
    exists: () => Boolean(stored()),
    /** A value for each slide, or undefined. */
    load() {
      const [now, before] = [slides().map(markOf), stored()];
      const sources = matched(before?.marks ?? [], now);
      return now.map((_, index) => before?.values[sources[index]] ?? undefined);
    },
    /** Returns whether the values will outlast the page. */
    save(values) {
      unsaved = JSON.stringify({ marks: slides().map(markOf), values });
      try {
        if (values.some(Boolean)) window[storage].setItem(key, unsaved);
        else window[storage].removeItem(key);
        unsaved = undefined;
      } catch {
        // It stays in `unsaved`.
      }
      return !unsaved;
    },
  };
}
