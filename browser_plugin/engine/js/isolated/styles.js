// What the style sheets say that computed styles would be too slow, or unable, to tell: which
// elements have generated text, which reveal others on hover, and which no rule can hide or move.
const PSEUDO = /::?(before|after)\b/g;
const REVEALS = /[{;] (display|visibility|opacity|max-height):/;
const NOTABLE = new RegExp(
  "[{;] (display|visibility|opacity|position|float|overflow[a-z-]*|clip(-path)?|transform|scale|translate|cursor|content-visibility|all):" +
    "|[{;] (white-space[a-z-]*: (?!nowrap|normal)|font(-size)?: [^;]*(\\b0[a-z%]*[ ;/]|\\()|text-decoration[a-z-]*: [^;]*(line-through|\\())",
);
const SUBJECT = /(?:^|[\s>+~])([a-z0-9]*)([.#][\w-]+)?(?:[.#:][\w-]+|\[[\w-]+\])*$/i;
const USUAL_TAGS = words("span code em strong b i var kbd samp small cite p div dl dt dd ul ol li section tr td th");
const sheetFacts = new WeakMap();

// A selector with all that is escaped, quoted or in brackets blanked out, and as long as before.
function outline(selector) {
  const blank = (part) => "_".repeat(part.length);
  let text = selector.replace(/\\[0-9a-f]{1,6} ?|\\.|"(?:[^"\\]|\\.)*"/g, blank);
  for (let before; before !== text; ) [before, text] = [text, text.replace(/[([][^()[\]]*[)\]]/g, blank)];
  return text;
}

function splitSelectors(list) {
  if (!list.includes(",")) return [list];
  return [...outline(list).matchAll(/[^, ][^,]*/g)].map(({ 0: one, index }) => list.slice(index, index + one.length));
}

// Most rules end in a class or an id, which is quicker to look up than a selector is to match.
function noteNotable(selector, facts) {
  for (const one of splitSelectors(selector)) {
    const [, tag, name] = one.replace(/\[[^\]\\]*\]/g, "[a]").match(SUBJECT) ?? [];
    if (/::[\w-]+$/.test(one) || (tag && !USUAL_TAGS.has(tag.toLowerCase()))) continue;
    if (name && !one.includes("\\")) facts.names.add(name.toLowerCase());
    else facts.notable.push(one);
  }
}

// `text` is the rule's own declarations, from its opening brace.
function readRule(rule, selector, text, facts) {
  const generates = text.includes(" content: ") && /"[^"]*[^"\s\ue000-\uf8ff]|attr\(/.test(rule.style.content);
  const notable = NOTABLE.test(text);
  if ((generates || notable) && /:host|::slotted|::part|:scope|&/.test(selector)) facts.unreadable = true;
  if (generates) facts.generated.push(selector.replace(/(^|[\s>+~])(?=::?(before|after))/g, "$1*").replace(PSEUDO, ""));
  if (notable) noteNotable(selector, facts);
  if (!selector.includes(":hover") || !REVEALS.test(text)) return;
  for (const one of splitSelectors(selector)) {
    const [, before, after] = outline(one).match(/^(.*):hover[^\s>+~]*([\s>+~].*)$/) ?? [];
    if (!before || after.includes("::")) continue;
    const trigger = one.slice(0, before.length);
    facts.hover.push([trigger, trigger + one.slice(-after.length)]);
  }
}

function readRules(rules, facts, outer = null) {
  for (let index = 0, { length } = rules; index < length; index++) {
    const rule = rules[index];
    // Most rules nest nothing, and their text costs far less than their parts.
    const text = !outer && rule instanceof CSSStyleRule ? rule.cssText : "";
    const brace = text.indexOf("{");
    if (text && brace === text.lastIndexOf("{")) {
      readRule(rule, text.slice(0, brace - 1), text.slice(brace), facts);
      continue;
    }
    let selector = rule.selectorText ?? outer;
    if (outer && rule.selectorText) selector = selector.replaceAll("&", `:is(${outer})`);
    if (rule.styleSheet) readSheet(rule.styleSheet, facts);
    if (rule.cssRules?.length) readRules(rule.cssRules, facts, selector);
    if (selector && rule.style) readRule(rule, selector, `{ ${rule.style.cssText}`, facts);
  }
}

function readSheet(sheet, facts) {
  try {
    readRules(sheet.cssRules, facts);
  } catch {
    facts.unreadable = true; // It comes from another origin.
  }
}

function factsOf(sheet) {
  let size = -1;
  try {
    size = sheet.cssRules.length;
  } catch {}
  let facts = sheetFacts.get(sheet);
  if (facts?.size !== size) {
    facts = { size, generated: [], hover: [], notable: [], names: new Set(), unreadable: false };
    readSheet(sheet, facts);
    if (document.readyState === "complete") sheetFacts.set(sheet, facts);
  }
  return facts;
}

const tagNeeded = (selector) => (!/[,\\]/.test(selector) && selector.match(SUBJECT)?.[1].match(/^[a-z]\w*/i)?.[0]) || "";

// Grouped by tag, most selectors are never tried. `:is` forgives one that the edits above left invalid.
function selectAll(root, selectors) {
  const groups = [...Map.groupBy(selectors, tagNeeded)];
  return groups.length ? root.querySelectorAll(groups.map(([tag, some]) => `${tag}:is(${some})`).join()) : [];
}

const isPermalink = (element) => element.hash && !/[\p{L}\p{N}]/u.test(element.textContent);

const MOST_SELECTORS = 200;

function learnNotable(root, facts, styles) {
  const selectors = facts.flatMap((one) => one.notable);
  styles.anyNotable ||= styles.unreadable || root !== document || selectors.length > MOST_SELECTORS;
  if (styles.anyNotable) return;
  styles.names = { has: (name) => facts.some((one) => one.names.has(name)) };
  styles.notable = new Set([...selectAll(root, selectors), ...root.getAnimations().map((one) => one.effect?.target)]);
}

// Whether nothing but its tag and its parent decides how an element is shown.
function isUsual(element, tag, names, styles) {
  if (styles.anyNotable || !USUAL_TAGS.has(tag) || styles.notable.has(element)) return false;
  if (!names.every((name) => name === "class" || name === "id")) return false;
  const classes = names.length ? element.className : "";
  if (names.includes("id") && styles.names.has("#" + element.id.toLowerCase())) return false;
  let usual = styles.usual.get(classes);
  if (usual === undefined) {
    usual = classes.toLowerCase().split(/\s+/).every((name) => !styles.names.has("." + name));
    styles.usual.set(classes, usual);
  }
  return usual;
}

function learnStyles(root, styles) {
  const facts = [...root.styleSheets, ...root.adoptedStyleSheets].map(factsOf);
  styles.unreadable ||= page.restyles || facts.some((one) => one.unreadable);
  learnNotable(root, facts, styles);
  for (const element of selectAll(root, facts.flatMap((one) => one.generated))) styles.generated.add(element);
  const hover = facts.flatMap((one) => one.hover);
  for (const revealed of selectAll(root, hover.map(([, selector]) => selector))) {
    if (isPermalink(revealed)) continue;
    const [trigger] = hover.find(([, selector]) => matches(revealed, `:is(${selector})`));
    const before = revealed.previousElementSibling;
    styles.triggers.add(before?.matches(`:is(${trigger})`) ? before : revealed.parentElement?.closest(`:is(${trigger})`));
  }
}

function generatedText(element, pseudo) {
  const { content, display, visibility } = getComputedStyle(element, pseudo);
  if (!content.includes('"') || display === "none" || visibility !== "visible") return "";
  const strings = content.replace(/url\("[^"]*"\)/g, "").split(/(?:^|"| )\s*\/ (?=")/).at(-1);
  const text = [...strings.matchAll(/"((?:[^"\\]|\\.)*)"/g)]
    .map(([, string]) => string.replace(/\\[0-9a-f]{1,6} ?/g, " ").replace(/\\(.)/g, "$1"))
    .join("")
    .replace(/[\ue000-\uf8ff]/g, "");
  return display === "inline" || !text ? text : ` ${text} `;
}
