/** Waits for pictures and fonts. Fonts load when text that needs them is laid out, so that comes first. */
export async function settled() {
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  await (document.body.offsetHeight && document.fonts.ready);
}
