// What the tests ask of a page. Boxes are in the pixels of the screen.

const position = () => [Reveal.getIndices().h, (Reveal.getIndices().f ?? -1) + 1];

/** Fonts load once their text is laid out, and a slide is fitted again when they arrive. */
async function laidOut() {
  do {
    await (document.body.offsetHeight, document.fonts.ready);
    await new Promise(requestAnimationFrame);
  } while (document.fonts.status !== "loaded");
}

/** Older WebKit divides the boxes of zoomed elements by their zoom, and has no currentCSSZoom. */
function onScreen({ left, right, top, bottom }, element) {
  let zoom = 1;
  if (!("currentCSSZoom" in element))
    for (let at = element; at; at = at.parentElement) zoom *= parseFloat(getComputedStyle(at).zoom) || 1;
  return { left: left * zoom, right: right * zoom, top: top * zoom, bottom: bottom * zoom };
}

/** The box of an element or of a piece of text. */
function boxOf(node) {
  if (node instanceof Element) return onScreen(node.getBoundingClientRect(), node);
  const range = document.createRange();
  range.selectNodeContents(node);
  return onScreen(range.getBoundingClientRect(), node.parentElement);
}

/** The text, figures and controls in an element. A block's own box says nothing of what hangs out of it. */
function inkIn(element) {
  const ink = [...element.querySelectorAll(".plot svg, .explore-chart, img, input")];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode;
    if (text.data.trim() && !text.parentElement.closest("math, svg, [role=status]")) ink.push(text);
  }
  return ink.filter((node) => {
    const { left, right } = boxOf(node);
    return right > left;
  });
}

/** The smallest box around the ink of all these elements. */
function extentOf(...elements) {
  const boxes = elements.flatMap(inkIn).map(boxOf);
  if (!boxes.length) throw new Error("there is nothing to measure");
  const furthest = (side, pick) => [side, pick(...boxes.map((box) => box[side]))];
  return Object.fromEntries([
    furthest("left", Math.min),
    furthest("top", Math.min),
    furthest("right", Math.max),
    furthest("bottom", Math.max),
  ]);
}

const onSlide = (selector) => Reveal.getCurrentSlide().querySelector(selector);

/** The lines of the present slide that an audience can see. */
const visibleLines = () =>
  inkIn(onSlide(".remark-slide-content"))
    .filter((text) => text.parentElement.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
    .map((text) => text.data.trim());

const scrollsSideways = (element) =>
  /auto|scroll/.test(getComputedStyle(element).overflowX) && element.scrollWidth > element.clientWidth;

/** Whether each end of a piece of ink comes on screen, by scrolling something inside the page if need be. */
function canBeSeen(node) {
  const width = document.documentElement.clientWidth;
  let scroller = node.parentElement;
  while (scroller !== document.body && !scrollsSideways(scroller)) scroller = scroller.parentElement;
  if (scroller === document.body) return boxOf(node).left >= -1 && boxOf(node).right <= width + 1;
  const frame = boxOf(scroller);
  scroller.scrollLeft = 0;
  const { left } = boxOf(node);
  scroller.scrollLeft = scroller.scrollWidth;
  const { right } = boxOf(node);
  return left >= Math.max(frame.left, 0) - 1 && right <= Math.min(frame.right, width) + 1;
}

/** The size on screen of each piece of text that is drawn in these figures. */
const textSizes = (selector) =>
  [...document.querySelectorAll(selector)]
    .filter((text) => text.getBoundingClientRect().width)
    .map((text) => {
      const { a, b } = text.getScreenCTM(); // both, since an axis's label is turned on its side
      return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    });
