// The one walk of the composed tree, which writes the page as text with its controls in place.
const SKIPPED = words("script style noscript template head title desc defs symbol datalist map");
const CHILDLESS = words("input select textarea img video audio");
const FRAMES = words("iframe frame object embed");
const PICTURES = words("img svg progress meter");
const CELL_ROLES = words("cell gridcell columnheader rowheader");
// What is only clipped, and not made transparent, still shows its fixed descendants.
const CLIPPED = "clipped";
const DEEPEST = 1500;
const frameIds = new WeakMap();

// The state of the walk under way.
let out, walk;

function visit(node, around) {
  const type = nodeType(node);
  if (type === 1) return visitElement(node, around);
  if (type !== 3 || !around.shown) return;
  let { data } = node;
  const blank = !/\S/.test(data);
  if (!blank && (around.tiny ??= around.style.fontSize === "0px")) return;
  if (NEEDS_TIDYING.test(data)) {
    around.preformatted ??= around.style.whiteSpaceCollapse !== "collapse";
    data = around.preformatted ? preformatted(data) : blank ? " " : flowing(data);
  }
  out.push(blank ? data : inContext(data, around));
  if (!blank) walk.written++;
}

function visitElement(element, around) {
  const tag = tagOf(element);
  if (SKIPPED.has(tag) || around.depth > DEEPEST) return;
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === "none") return;
  if (tag === "br") return void out.push("\n");
  const here = {
    tag, style, display, shown: true, veiled: around.veiled, disabled: around.disabled, top: around.top,
    depth: around.depth + 1, inControl: around.inControl, cursor: style.cursor, preformatted: undefined, tiny: undefined,
    frame: null, row: false, invites: false, delegated: around.delegated, inClickable: around.inClickable,
  };
  if (!isRendered(element, FULLY) && !lookCloser(element, tag, here)) return;
  const position = display === "inline" ? "static" : style.position; // Placing an element makes it a block.
  if (position === "absolute" || position === "fixed") {
    if (isOutOfSight(element, style)) here.veiled ||= CLIPPED;
    else {
      if (position === "fixed" && here.veiled === CLIPPED) here.veiled = false;
      walk.layers.set(element, [out.length]);
    }
  }
  let pane = false;
  if (display !== "inline") {
    if (around.frame && position !== "fixed") clipToFrame(element, here, around.frame);
    if (isTransformedAway(element, style)) here.veiled = true;
    if (style.overflow !== "visible" && !isViewport(element) && !CHILDLESS.has(tag)) {
      if (isCollapsed(element, style)) here.veiled ||= CLIPPED;
      pane = scrollsDown(element, style) || (tag !== "pre" && scrollsAcross(element, style)) || scrollsByScript(element);
      here.frame = !pane && hidesSides(element, style) ? { box: boxOf(element), depth: here.depth } : null;
    }
  }
  if (here.veiled) here.shown = false;
  if (!walk.anchored) seekViewport(element, here, position, pane);
  writeElement(element, tag, here, around, pane && here.shown);
  if (position !== "static") walk.layers.get(element)?.push(out.length);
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

function writeElement(element, tag, here, around, pane) {
  const { display } = here;
  const names = attributeNames(element);
  const declared = names.includes("role") ? attribute(element, "role") : null;
  if (names.includes("inert") || (names.includes("aria-disabled") && attribute(element, "aria-disabled") === "true")) {
    here.disabled = true;
  }
  const cell = display === "table-cell" || CELL_ROLES.has(declared);
  const inline = display === "inline" && tag !== "text";
  const edge = cell || inline || display === "contents" ? "" : display.startsWith("inline") || tag === "text" || around.row ? " " : "\n";
  here.row = declared === "row" || (display === "flex" && here.style.flexDirection === "row" && element.offsetHeight < 60);
  if (edge) out.push(edge);
  const start = out.length;
  const written = walk.written;
  const prefix = edge && !here.inControl ? prefixOf(element, tag, declared, here.style) : "";
  if (prefix) out.push(prefix);
  const operable = here.shown || (here.veiled && (isDisguised(element, tag) ? isOperable(element) : isEditorField(element)));
  const role = operable && controlRole(element, tag, names);
  if (pane && !role) out.push(controlToken(element, "scrollable", informalName(element, "scrollable"), ""), edge);
  if (role) writeControl(element, tag, role, names, here);
  else if (tag === "label" && operable && standsInFor(element)) writeStandIn(element, here);
  else if (tag === "label" && operable && element.control) writeLabel(element, here);
  else {
    const informal = here.shown && !pane && informalRole(element, tag, names, here, around);
    if (informal) writeInformal(element, tag, informal, here);
    else writeContent(element, tag, here);
  }

  if (declared === "progressbar" && here.shown && names.includes("aria-valuenow")) {
    writeText(` (progress ${attribute(element, "aria-valuenow")} of ${attribute(element, "aria-valuemax") ?? 100}) `);
  }
  if (prefix && walk.written === written) out[start] = "";
  if (cell) out.push(cellText(out.splice(start)), element.nextElementSibling ? " | " : " ");
  if (edge) out.push(edge);
  if (here.shown && (tag === "dialog" || declared === "dialog" || declared === "alertdialog")) {
    walk.dialogs.push(element);
    walk.layers.set(element, here.style.position === "static" ? [start, out.length] : [start]);
  }
}

function writeText(text) {
  if (!text) return;
  out.push(flowing(text));
  walk.written++;
}

function writeContent(element, tag, here) {
  if (FRAMES.has(tag)) return writeFrame(element, here);
  if (here.shown && PICTURES.has(tag)) writePicture(element, tag, here);
  if (CHILDLESS.has(tag) || (here.display !== "inline" && here.style.contentVisibility === "hidden")) return;
  const root = rootOf(element);
  if (root) enterRoot(root);
  else if (tag.includes("-")) walk.custom.push(element);
  const generates = here.shown && mayGenerate(element);
  if (generates) writeText(generatedText(element, "::before"));
  if (tag === "details" && !element.open) here = { ...here, shown: false };
  eachChild(root ?? element, tag, visit, here);
  if (generates) writeText(generatedText(element, "::after"));
}

function enterRoot(root) {
  adoptRoot(root);
  learnStyles(root, styles);
  walk.roots.push(root);
}

function writeFrame(element, here) {
  if (!here.shown || element.clientWidth < 2 || element.clientHeight < 2 || !frameIds.has(element)) return;
  out.push("\n", FRAME + frameIds.get(element) + FRAME, "\n");
  walk.written++;
  walk.controls++;
}

function writePicture(element, tag, here) {
  if ("value" in element) return writeText(` (${tag} ${element.value} of ${element.max}) `);
  const label = !here.inControl && squash(ownLabel(element, tag, {}));
  if (label) writeText(` (image: ${label}) `);
  for (const area of areasOf(element)) out.push(controlToken(area, "link", nameOf(area, "link"), ""));
}

const areasOf = (image) =>
  image.useMap ? image.getRootNode().querySelectorAll(`map[name="${CSS.escape(image.useMap.slice(1))}"] area[href]`) : [];

const PARTS = "form,fieldset,dialog,table,ul,ol,section,article,nav,aside,[role=dialog],[role=grid],[role=menu],[role=region]";

// A control alone is nothing to read, so its part is the form, list or section that it is in.
const partAround = (element, role) =>
  ((role === "listbox" || INFORMAL_ROLES.has(role)) && element) || closest(element, (node) => matches(node, PARTS)) || element;

let lastRoots = [document];
let lastCustom = [];

function observe(prefix, part) {
  const start = part ? partAround(resolve(part), part.role) : document.documentElement;
  out = [];
  walk = { prefix, written: 0, controls: 0, anchored: !!part, layers: new Map(), dialogs: [], roots: [], custom: [] };
  walk.active = focusedElement()?.ariaActiveDescendantElement;
  tellPage("survey");
  styles = { generated: new Set(), triggers: new Set(), unreadable: false };
  labelIndex = new Map();
  listNumbers = new Map();
  try {
    learnStyles(document, styles);
    walk.roots.push(document);
    if (start) visit(start, { shown: true, veiled: false, depth: 0, top: scrollY > 0 ? 0 : null });
    if (!part) [lastRoots, lastCustom] = [walk.roots, walk.custom];
    const span = !part && walk.layers.get(blockingModal(walk.dialogs, walk.layers.size > 0));
    const modal = span ? render(out.splice(span[0], span[1] - span[0], "\n")) : null;
    const unanchored = scrollY > 0 && !walk.anchored;
    return {
      text: render(out), modal, title: squash(document.title).toWellFormed(), secrets: [...secretValues.keys()].map((one) => one.toWellFormed()),
      notices: vanishedNotices(),
      parsed: document.readyState !== "loading",
      scrolled: unanchored ? scrollY / document.scrollingElement.scrollHeight : 0,
    };
  } finally {
    out = walk = styles = labelIndex = listNumbers = null;
  }
}
