// Accessible names, computed as Chrome computes them. Asking Chrome is far too slow.
const UNSPOKEN = words("script style noscript template title desc");
const BUTTON_DEFAULTS = { submit: "Submit", reset: "Reset", image: "Submit", file: "Choose File" };
const given = (text) => (text && /\S/.test(text) ? text : "");

// Set for the length of a walk, when it is known which elements can have generated text.
let styles = null;
const mayGenerate = (element) => !styles || styles.unreadable || styles.generated.has(element);

function transformed(text, { textTransform }) {
  if (textTransform === "uppercase") return text.toUpperCase();
  if (textTransform === "lowercase") return text.toLowerCase();
  return textTransform === "capitalize" ? text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (one) => one.toUpperCase()) : text;
}

function contentText(element, search, style = getComputedStyle(element)) {
  const shown = search.hidden || style.visibility === "visible";
  const generates = shown && mayGenerate(element);
  let text = generates ? generatedText(element, "::before") : "";
  const root = rootOf(element);
  if (root) walk?.namingRoots.add(root);
  eachChild(root ?? element, tagOf(element), (node) => {
    const type = nodeType(node);
    if (type === 1) text += partText(node, search);
    else if (type === 3 && shown) text += transformed(node.data, style);
  });
  return generates ? text + generatedText(element, "::after") : text;
}

// A field inside a label adds its value to the name.
function embeddedValue(element, tag) {
  if (tag === "select") return [...element.selectedOptions].map(optionLabel).join(" ");
  if (tag !== "textarea" && !(tag === "input" && (TEXT_TYPES.has(element.type) || element.type === "range"))) return null;
  return isSecret(element, "") ? "" : element.value;
}

function partText(element, search) {
  const tag = tagOf(element);
  if (element === search.subject || UNSPOKEN.has(tag)) return "";
  if (tag === "br") return " ";
  const style = getComputedStyle(element);
  const { display } = style;
  if (!search.hidden && (display === "none" || attribute(element, "aria-hidden") === "true")) return "";
  const label = embeddedValue(element, tag) ?? ownLabel(element, tag, search);
  if (label) return search.hidden || style.visibility === "visible" ? ` ${label} ` : "";
  if (tag === "select" || tag === "textarea") return "";
  const text = contentText(element, search, style);
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

function referredText(element, search) {
  const hidden = !isRendered(element, { visibilityProperty: true });
  const inner = { subject: search.subject, referred: true, hidden };
  if (element !== search.subject) return partText(element, inner);
  return given(attribute(element, "aria-label")) || contentText(element, inner);
}

function ownLabel(element, tag, search) {
  const ids = !search.referred && attribute(element, "aria-labelledby");
  if (ids) {
    const sources = ids.split(/\s+/).map((id) => element.getRootNode().getElementById(id)).filter(Boolean);
    const text = given(sources.map((source) => referredText(source, search)).join(" "));
    if (text) return text;
  }
  return given(attribute(element, "aria-label")) || nativeLabel(element, tag, search);
}

// `labels` searches the whole document for each field, so a walk indexes them once.
let labelIndex = null;
function labelsOf(element) {
  if (!labelIndex) return [...element.labels];
  const root = element.getRootNode();
  if (!labelIndex.has(root)) labelIndex.set(root, Map.groupBy(root.querySelectorAll("label"), (label) => label.control));
  return labelIndex.get(root).get(element) ?? [];
}

function nativeLabel(element, tag, search) {
  if (tag === "img" || tag === "area") return given(attribute(element, "alt") ?? attribute(element, "title"));
  if (element instanceof SVGElement) return given(element.querySelector(":scope > title")?.textContent);
  if (element === search.subject && "labels" in element) {
    const shown = labelsOf(element).filter((label) => isRendered(label) || getComputedStyle(label).display === "contents");
    const text = given(shown.map((label) => given(attribute(label, "aria-label")) || contentText(label, search)).join(" "));
    if (text) return text;
  }
  if (tag !== "input" || INPUT_ROLES[element.type] !== "button") return "";
  const value = element.type === "file" ? null : attribute(element, "value");
  return given(attribute(element, "alt")) || (value ?? BUTTON_DEFAULTS[element.type] ?? "");
}

function nameOf(element, role) {
  const search = { subject: element };
  return squash(
    ownLabel(element, tagOf(element), search) ||
      (NAMED_BY_CONTENT.has(role) && given(contentText(element, search))) ||
      given(attribute(element, "title")) ||
      given(attribute(element, "placeholder") ?? attribute(element, "aria-placeholder")),
  );
}

// An element that only a script or a style makes operable goes by what it shows.
function informalName(element, role) {
  const shown = role === "scrollable" ? "" : squash(contentText(element, { subject: element }));
  return shorten(squash(ownLabel(element, tagOf(element), {})) || shown || squash(attribute(element, "title") ?? ""), 100);
}

const PICTURE = ":scope > :is(img[src]:not([src^=data]), [title]), :scope > svg use";

// What a control without a name might be for.
function hintOf(element) {
  const picture = (element.childElementCount < 3 && element.querySelector(PICTURE)) || element;
  const source = attribute(picture, "src") ?? attribute(picture, "href");
  const classes = attribute(element, "class") ?? element.firstElementChild?.getAttribute("class");
  const hint = attribute(picture, "title") || attribute(element, "name") || attribute(element, "id") || source?.split("?")[0].split("/").at(-1) || classes?.split(" ").slice(0, 3).join(" ");
  return shorten(squash(hint ?? ""), 40);
}
