// What the style sheets say that computed styles would be too slow, or unable, to tell:
// which elements have generated text, and which reveal others on hover.
const PSEUDO = /::?(before|after)\b/g;
const REVEALING = ["display", "visibility", "opacity", "max-height"];
const sheetFacts = new WeakMap();

const splitSelectors = (list) => list.split(/,(?![^(]*\))/);

function readRules(rules, facts, outer = null) {
  for (const rule of rules) {
    let selector = rule.selectorText ?? outer;
    if (outer && rule.selectorText) selector = selector.replaceAll("&", `:is(${outer})`);
    if (rule.styleSheet) readSheet(rule.styleSheet, facts);
    if (rule.cssRules?.length) readRules(rule.cssRules, facts, selector);
    if (!selector || !rule.style) continue;
    if (/"[^"]*[^"\s\ue000-\uf8ff]|attr\(/.test(rule.style.content)) {
      if (/:host|::slotted|::part/.test(selector)) facts.unreadable = true;
      facts.generated.push(selector.replace(/(^|[\s>+~])(?=::?(before|after))/g, "$1*").replace(PSEUDO, ""));
    }
    if (selector.includes(":hover") && REVEALING.some((name) => rule.style.getPropertyValue(name))) {
      for (const one of splitSelectors(selector)) {
        const [, trigger, rest] = one.match(/^(.*):hover[^\s>+~]*([\s>+~].*)$/) ?? [];
        if (trigger && !rest.includes("::")) facts.hover.push([trigger, trigger + rest]);
      }
    }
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
    facts = { size, generated: [], hover: [], unreadable: false };
    readSheet(sheet, facts);
    if (document.readyState === "complete") sheetFacts.set(sheet, facts);
  }
  return facts;
}

// `:is` forgives a selector that the edits above left invalid.
const selectAll = (root, selectors) => (selectors.length ? root.querySelectorAll(`:is(${selectors})`) : []);
const isPermalink = (element) => element.hash && !/[\p{L}\p{N}]/u.test(element.textContent);

function learnStyles(root, styles) {
  const facts = [...root.styleSheets, ...root.adoptedStyleSheets].map(factsOf);
  styles.unreadable ||= facts.some((one) => one.unreadable);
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
