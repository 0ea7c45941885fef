// The menu, the pen and the speaker view are bundles of their own, loaded on first use.
import { make } from "./slides.js";

const addresses = document.currentScript.dataset;
const loading = {};

const loaded = (element) =>
  new Promise((onload, onerror) => document.head.append(Object.assign(element, { onload, onerror })));

/** Gives what the part's script has put in `slidegen`, under its name. */
export function part(name) {
  const [href, src] = [addresses[`${name}Style`], addresses[name]];
  loading[name] ??= loaded(make("link", { rel: "stylesheet", href }))
    .then(() => loaded(make("script", { src })))
    .then(() => slidegen[name]);
  loading[name].catch(() => delete loading[name]); // the network may be back for the next try
  return loading[name];
}
