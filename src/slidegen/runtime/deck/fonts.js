/** Fonts load once text that needs them is laid out. Safari may never fire `loadingdone`, so each is awaited. */
export function afterFonts(callback) {
  const loading = [...document.fonts].filter((font) => font.status === "loading");
  if (loading.length) Promise.allSettled(loading.map((font) => font.loaded)).then(callback);
}
