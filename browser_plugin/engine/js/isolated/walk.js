// The one walk of the composed tree, which writes the page as text with its controls in place.
const SKIPPED = words("script style noscript template head title desc defs symbol datalist map");
const CHILDLESS = words("input select textarea img video audio");
const FRAMES = words("iframe frame object embed");
const PICTURES = words("img svg progress meter");
const INLINE_TAGS = words("span code em strong b i var kbd samp small cite");
// The displays whose inline children stay inline.
const FLOWS = words("inline block inline-block list-item table-cell");
const CELL_ROLES = words("cell gridcell columnheader rowheader");
// What is only clipped, and not made transparent, still shows its fixed descendants.
const CLIPPED = "clipped";
const DEEPEST = 1500;
const frameIds = new WeakMap();

// The state of the walk under way.
let out, walk;

function visit(node, around) {
  if (!(node instanceof Text)) return node instanceof Element && visitElement(node, around);
  if (!around.shown) return;
  let { data } = node;
  const blank = !/\S/.test(data);
  if (!blank && isTiny(around)) return;
  if (NEEDS_TIDYING.test(data)) {
    around.preformatted ??= around.style.whiteSpaceCollapse !== "collapse";
    data = around.preformatted ? preformatted(data) : blank ? " " : flowing(data);
  }
  out.push(blank ? data : inContext(data, node, around));
  if (!blank) walk.written++;
}

const isTiny = (here) => (here.tiny ??= here.style.fontSize === "0px");

// Most of a page is spans that only colour their text. They have nothing to ask Chrome about.
function onlyStyles(element, tag, around) {
  if (!INLINE_TAGS.has(tag) || !around.flows || around.top !== null || around.delegated || isTiny(around)) return false;
  return !listening.has(element) && !styles.generated.has(element) && !styles.triggers.has(element) && !rootOf(element);
}

function visitElement(element, around) {
  const tag = tagOf(element);
  if (SKIPPED.has(tag) || around.depth > DEEPEST) return;
  const names = attributeNames(element);
  const usual = around.shown && around.tag !== "canvas" && isUsual(element, tag, names, styles);
  if (usual && onlyStyles(element, tag, around)) {
    around.depth++;
    eachChild(element, tag, visit, around);
    return void around.depth--;
  }
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === "none") return;
  if (tag === "br") return void out.push("\n");
  const here = {
    tag, style, display, names, shown: true, veiled: around.veiled, disabled: around.disabled, top: around.top,
    depth: around.depth + 1, inControl: around.inControl, cursor: usual ? around.cursor : style.cursor,
    preformatted: undefined, struck: undefined, tiny: usual && around.tiny === false ? false : undefined, flows: FLOWS.has(display),
    frame: null, row: false, skipsContent: false, invites: false, delegated: around.delegated, inClickable: around.inClickable,
  };
  if (!usual && !isRendered(element, FULLY) && !lookCloser(element, tag, here)) return;
  // Placing an element makes it a block.
  const position = usual || display === "inline" ? "static" : style.position;
  if (position === "absolute" || position === "fixed") notePlaced(element, position, here);
  if (around.frame && display !== "inline" && position !== "fixed") clipToFrame(element, here, around.frame);
  const pane = !usual && display !== "inline" && examineBox(element, tag, here);
  if (here.veiled) here.shown = false;
  if (!walk.anchored) seekViewport(element, here, position, pane);
  writeElement(element, tag, here, around, pane && here.shown);
  if (position !== "static") walk.layers.get(element)?.push(out.length);
}

function notePlaced(element, position, here) {
  if (isOutOfSight(element, here.style)) return void (here.veiled ||= CLIPPED);
  if (position === "fixed" && here.veiled === CLIPPED) here.veiled = false;
  walk.layers.set(element, [out.length]);
}

// Notes whether a box hides what it holds, and says whether it is a pane that scrolls.
function examineBox(element, tag, here) {
  const { style } = here;
  if (isTransformedAway(element, style)) here.veiled = true;
  const { contentVisibility } = style;
  here.skipsContent = contentVisibility === "hidden";
  walk.defersStyles ||= contentVisibility === "auto";
  if (CHILDLESS.has(tag) || style.overflow === "visible") return false;
  walk.scrollers.push(element);
  if (isViewport(element)) return false;
  if (isCollapsed(element, style)) here.veiled ||= CLIPPED;
  const pane = scrollsDown(element, style) || (tag !== "pre" && scrollsAcross(element, style)) || scrollsByScript(element);
  here.frame = !pane && hidesSides(element, style) ? { box: boxOf(element), depth: here.depth } : null;
  return pane;
}

// A carousel's other slides lie beside its frame, a level or two inside it.
function clipToFrame(element, here, frame) {
  const { left, right, width } = boxOf(element);
  if (width && (right <= frame.box.left + 1 || left >= frame.box.right - 1)) here.veiled = true;
  else if (here.depth - frame.depth < 3) here.frame = frame;
}

// Says whether an element that is not plainly visible may still show anything.
function lookCloser(element, tag, here) {
  const { style } = here;
  if (here.display !== "contents" && !isRendered(element)) return false;
  if (style.opacity === "0" && !willAppear(element, style)) here.veiled = true;
  here.shown = style.visibility === "visible";
  return true;
}

// `top` is the upper edge of the view, where something is scrolled; null elsewhere.
function seekViewport(element, here, position, pane) {
  if (position === "fixed" || position === "sticky") here.top = null;
  if (pane && element.scrollTop && element.clientWidth * element.clientHeight > (innerWidth * innerHeight) / 3) {
    here.top = Math.max(0, boxOf(element).top);
  } else if (here.top !== null && here.display !== "contents") {
    const { top, bottom, height } = boxOf(element);
    if (height && (bottom <= here.top || top >= innerHeight)) here.top = null;
    else if (height && here.shown && top > here.top - 100 && !here.inControl) {
      out.push(VIEWPORT);
      walk.anchored = true;
    }
  }
}

const PARTS = "form,fieldset,dialog,table,ul,ol,section,article,nav,aside,[role=dialog],[role=grid],[role=menu],[role=region]";

// A control alone is nothing to read, so its part is the form, list or section that it is in.
const partAround = (element, role) =>
  ((role === "listbox" || INFORMAL_ROLES.has(role)) && element) || closest(element, (node) => matches(node, PARTS)) || element;

let lastRoots = [document];
let lastCustom = [];

// `keep` asks for a number by which the Host can later ask whether this walk still stands.
function observe(prefix, part, keep) {
  const known = secretValues.size;
  const walked = walkOnce(prefix, part, keep);
  // A secret that the walk came upon may also stand in the text before its field.
  return secretValues.size > known ? walkOnce(prefix, part, keep) : walked;
}

function walkOnce(prefix, part, keep) {
  const start = part ? partAround(resolve(part), part.role) : document.documentElement;
  out = [];
  walk = {
    prefix, written: 0, controls: 0, anchored: !!part, layers: new Map(), dialogs: [], roots: [], custom: [], active: null, lastText: null,
    namingRoots: new Set(), scrollers: [], defersStyles: false,
  };
  walk.active = focusedElement()?.ariaActiveDescendantElement;
  tellPage("survey");
  styles = { generated: new Set(), triggers: new Set(), unreadable: false, anyNotable: false, usual: new Map(), notable: null, names: null };
  labelIndex = new Map();
  listNumbers = new Map();
  try {
    learnStyles(document, styles);
    walk.roots.push(document);
    if (start) visit(start, { shown: false, veiled: false, depth: 0, top: scrollY > 0 ? 0 : null });
    if (!part) [lastRoots, lastCustom] = [walk.roots, walk.custom];
    const span = !part && walk.layers.get(blockingModal(walk.dialogs, walk.layers.size > 0));
    const modal = span ? render(out.splice(span[0], span[1] - span[0], "\n")) : null;
    const unanchored = scrollY > 0 && !walk.anchored;
    return {
      text: render(out), modal, title: squash(document.title).toWellFormed(), secrets: [...secretValues.keys()].map((one) => one.toWellFormed()),
      notices: vanishedNotices(),
      number: keep ? keepWalk(walk) : null,
      parsed: document.readyState !== "loading",
      scrolled: unanchored ? scrollY / document.scrollingElement.scrollHeight : 0,
    };
  } finally {
    out = walk = styles = labelIndex = listNumbers = null;
  }
}
