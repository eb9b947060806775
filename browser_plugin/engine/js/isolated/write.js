// What the walk writes for an element that it has found to be shown.
function writeElement(element, tag, here, around, pane) {
  const { display, names } = here;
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
  if (CHILDLESS.has(tag) || here.skipsContent) return;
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
