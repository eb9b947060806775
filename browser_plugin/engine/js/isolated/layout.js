// The walk writes tokens. These marks stand in them, and can never come from the page's text.
const CONTROL = "\x01"; // in place of a control's opening bracket
const FRAME = "\x02"; // on each side of a frame's id
const VIEWPORT = "\x03";
const SPACE = "\x04"; // a space that is kept
const BREAK = "\x05"; // a line break that is kept
const GLUE = "\x06"; // joins a prefix to the text after it

const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f\u00ad\u200b\u2060\ufeff]/g;
const NEEDS_TIDYING = /[\0-\x1f\x7f\u00a0\u00ad\u200b\u2028\u2029\u2060\ufeff]| {2}/;
const flowing = (text) => text.replace(INVISIBLE, "").replace(/[\t\n\u00a0\u2028\u2029]/g, " ");
const preformatted = (text) => text.replace(INVISIBLE, "").replaceAll("\n", BREAK).replaceAll(" ", SPACE);

const isWide = (...lengths) => lengths.some((length) => parseFloat(length) > 2);

// Keeps what the page says by style alone: a raised figure, a struck price, a gap between words.
function inContext(text, node, around) {
  const { style, tag } = around;
  const before = walk.lastText;
  walk.lastText = node;
  // Python masks secrets inside other text, but only those that are not plain words.
  if (secretValues.size && text.trim().length > 3 && secretValues.has(text.trim())) return " ••• ";
  if (around.inControl) return text;
  if (tag === "sup" && /^[\w+−-]/.test(text)) return "^" + text;
  if (tag === "del" || tag === "s" || (/\d/.test(text) && (around.struck ??= style.textDecorationLine.includes("line-through")))) {
    return ` (struck out: ${text.trim()}) `;
  }
  if (!before || !/^\w/.test(text) || !/\w/.test(out.at(-1)?.at(-1) ?? "")) return text;
  const [left, right] = [before, node].map((one) => one.parentElement && getComputedStyle(one.parentElement));
  const apart = before.parentNode !== node.parentNode && isWide(right?.marginLeft, right?.paddingLeft, left?.marginRight, left?.paddingRight);
  return apart ? " " + text : text;
}

function render(tokens) {
  return tokens
    .join("")
    .replace(/\x06[ \n]*(\x03?)[ \n]*/g, "$1")
    .replace(/\x03([ \n]+)/g, "$1\x03")
    .replace(/ {2,}/g, " ")
    .replace(/ ?\x05?\n[ \n]*/g, "\n")
    .replace(/\n\|[ |]*(?=\n)/g, "")
    .trim()
    .replaceAll(SPACE, " ")
    .replaceAll(BREAK, "\n")
    .toWellFormed();
}

const plainText = (tokens) => squash(tokens.join("").replace(/[\x03\x06]/g, ""));
const HEADINGS = { h1: 1, h2: 2, h3: 3, h4: 4, h5: 5, h6: 6 };

function prefixOf(element, tag, role, style) {
  const level = role === "heading" ? +attribute(element, "aria-level") || 2 : HEADINGS[tag];
  if (level > 0) return "#".repeat(Math.min(level, 6)) + " " + GLUE;
  if (tag !== "li" || role || style.display.startsWith("inline")) return "";
  return style.listStyleType === "decimal" ? `${listNumber(element)}. ${GLUE}` : "- " + GLUE;
}

let listNumbers = null;
function listNumber(item) {
  const before = listNumbers.get(item.previousElementSibling);
  const number = item.value || (before === undefined ? (item.parentNode.start ?? 1) : before + 1);
  listNumbers.set(item, number);
  return number;
}

// A cell stays on its row's line, unless it holds a table or a page's worth of layout.
function cellText(tokens) {
  const text = tokens.join("");
  if (text.length > 1000 || text.includes(" | ") || text.includes(FRAME)) return text;
  return text.replace(/[\n\x05]/g, " ");
}
