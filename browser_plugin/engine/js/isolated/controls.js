// How the walk writes whatever a person can operate.
const isToken = (token) => token.includes(CONTROL) || token.includes(FRAME);

function controlToken(element, role, name, states) {
  walk.written++;
  walk.controls++;
  const hint = name ? "" : hintOf(element);
  return `${CONTROL}${walk.prefix}${numberFor(element, role)} ${role} ${quote(name)}${states}${hint && ` hint=${quote(hint)}`}]`;
}

// Walks an element's content, and takes it back out to be placed by the caller.
function capture(element, tag, here) {
  const start = out.length;
  const { controls } = walk;
  writeContent(element, tag, here);
  return { tokens: out.splice(start), nested: walk.controls > controls };
}

function putBack(tokens) {
  for (const token of tokens) out.push(token);
}

const bare = (text) => text.replaceAll(" ", "").toLowerCase();

function writeControl(element, tag, role, names, here) {
  const name = nameOf(element, role);
  let states = statesOf(element, tag, role, name, names, here.disabled);
  if (CHILDLESS.has(tag) || (TEXT_ROLES.has(role) && isTextField(element))) {
    return void out.push(controlToken(element, role, name, states));
  }
  here.inControl = role === "listbox" ? null : element;
  const { tokens, nested } = capture(element, tag, here);
  const shown = plainText(nested ? tokens.filter((token) => !isToken(token)) : tokens);
  const said = shown === name || bare(name).includes(bare(shown));
  if (!nested && !said) states += ` ${TEXT_ROLES.has(role) ? "value" : "text"}=${quote(shown)}`;
  out.push(controlToken(element, role, name, states));
  if (nested) putBack(said && !tokens.includes("\n") ? tokens.filter(isToken) : tokens);
}

function isOperable(element) {
  if (getComputedStyle(element).visibility !== "visible") return false;
  if (isInput(element) && labelsOf(element).some((label) => isRendered(label, FULLY) && !isOutOfSight(label, getComputedStyle(label)))) return true;
  const { width, height } = boxOf(element);
  return width > 2 && height > 2 && isRendered(composedParent(element), FULLY) && !isOutOfSight(element, getComputedStyle(element)) &&
    !closest(composedParent(element), (node) => !isViewport(node) && getComputedStyle(node).display !== "inline" && isCollapsed(node, getComputedStyle(node)));
}

// A label is all that shows of a checkbox, radio or file input that is not displayed.
const standsInFor = ({ control }) =>
  isInput(control) && isDisguised(control, "input") && !isRendered(control, { visibilityProperty: true });

function writeStandIn(label, here) {
  const { control } = label;
  const names = attributeNames(control);
  const role = controlRole(control, "input", names);
  const name = nameOf(control, role);
  const { tokens, nested } = capture(label, "label", { ...here, inControl: label });
  out.push(controlToken(control, role, name, statesOf(control, "input", role, name, names, here.disabled)));
  if (nested) putBack(tokens.filter(isToken));
}

// A label's words are not written twice, when they are the name of a control that is shown.
function writeLabel(label, here) {
  const { control } = label;
  const { tokens } = capture(label, "label", here);
  const role = controlRole(control, tagOf(control));
  const shown = role && isRendered(control, FULLY) && boxOf(control).width > 1 && !isOutOfSight(control, getComputedStyle(control));
  const said = shown && bare(nameOf(control, role)).includes(bare(plainText(tokens.filter((token) => !isToken(token)))));
  putBack(said ? tokens.filter(isToken) : tokens);
}

const areaOf = (element) => boxOf(element).width * boxOf(element).height;
const isMostOf = (part, control) => areaOf(part) > areaOf(control) / 4 || squash(part.textContent) === squash(control.textContent);

const LISTS = words("ul ol table tbody");
const INVITING = words("pointer grab move");

const CLICK_MARKS = words("aria-sort data-action hx-get hx-post hx-delete");

function holdsItems(element, tag, invites) {
  if (LISTS.has(tag)) return true;
  const [first, ...others] = element.children;
  if (tag === "tr" || !others.length || (invites && first.textContent && getComputedStyle(first).display === "inline")) return false;
  const kind = (child) => child.classList[0] ?? Object.keys(child.dataset ?? {})[0];
  return !!kind(first) && others.every((child) => tagOf(child) === tagOf(first) && kind(child) === kind(first));
}

const isItem = (element, items) => (typeof items === "string" ? matches(element, items) : parentNode(element) === items);
const isRowOfDays = (row) => row.cells.length > 2 && [...row.cells].every((cell) => cell.textContent.trim().length < 3);

function informalRole(element, tag, names, here, around) {
  const marked = names.some((name) => name !== "class" && name !== "id");
  if (!marked && here.cursor === around.cursor && !here.delegated && !listening.has(element) && !styles.triggers.has(element)) return null;
  if (names.includes("draggable") && element.draggable && tag !== "img") return "draggable";
  const invites = here.cursor !== around.cursor && INVITING.has(here.cursor);
  let clicks = listensTo("click", element, names) || names.some((name) => CLICK_MARKS.has(name));
  // What listens around like items does so for them.
  if (clicks && !here.inControl && holdsItems(element, tag, invites)) {
    here.delegated = LISTS.has(tag) ? "li,tr" : element;
    return null;
  }
  if (here.delegated && isItem(element, here.delegated)) {
    here.delegated = tag === "tr" && isRowOfDays(element) ? element : null;
    clicks = !here.delegated;
  }
  const isIcon = here.inClickable && INVITING.has(here.cursor) && names.includes("aria-label");
  if ((invites && !here.delegated) || clicks || isIcon) {
    if (isViewport(element) || (here.inControl && (!clicks || isMostOf(element, here.inControl)))) return null;
    here.invites = invites;
    here.inClickable = true;
    return invites && here.cursor !== "pointer" ? "draggable" : "clickable";
  }
  if (here.inControl) return null;
  if (listensTo("drop", element, names)) return isViewport(element) ? null : "droppable";
  if (styles.triggers.has(element) || listensTo("hover", element, names)) return isViewport(element) ? null : "hoverable";
  if (!names.includes("tabindex")) return null;
  return attribute(element, "role") === "gridcell" || (element.tabIndex >= 0 && !element.firstElementChild) ? "clickable" : null;
}

function writeInformal(element, tag, role, here) {
  const { tokens, nested } = capture(element, tag, here);
  const shown = plainText(tokens.slice(0, 2000).filter((token) => !isToken(token)));
  // A listener around other controls, or around much of the page, is there for what it holds.
  const container = role === "clickable" ? !here.invites && (nested || shown.length > 300) && tag !== "tr" : shown.length > 300;
  const { width, height } = boxOf(element);
  const needless = role === "droppable" ? false : container || (nested && !shown && role !== "draggable");
  if (needless || (!width && !height && here.display !== "contents")) return putBack(tokens);
  const name = informalName(element, role);
  out.push(controlToken(element, role, name, here.disabled ? " disabled" : ""));
  if (nested || tag === "tr" || tokens.some((token) => token.includes(BREAK)) || !bare(name).includes(bare(shown))) {
    out.push(" ");
    putBack(tokens);
  }
}
