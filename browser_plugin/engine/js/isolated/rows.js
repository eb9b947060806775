// Lists reuse their rows for other data, so one of many "Delete" buttons means the row that it
// was in: it is tied to the first words that told that row from its neighbour.
const ROW = "tr,li,[role=row],[role=listitem]";
const ROW_DEPTH = 6;
const WIDEST_ROW = 30;

function* textsOf(row) {
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let count = 0; count < 100 && texts.nextNode(); count++) {
    const text = texts.currentNode.data.trim();
    if (text) yield text;
  }
}

function placeOf(element) {
  let place = 0;
  for (let other = element; (other = other.previousElementSibling) && place < WIDEST_ROW; ) place++;
  return place;
}

// `children` would make a live list for each parent that is asked.
function childAt(parent, place) {
  let child = parent?.firstElementChild;
  while (child && place--) child = child.nextElementSibling;
  return child;
}

function rowAndNeighbour(element) {
  const path = [];
  for (let row = element; row.parentElement && path.length < ROW_DEPTH; ) {
    path.push(placeOf(row));
    row = row.parentElement;
    for (const neighbour of [row.nextElementSibling, row.previousElementSibling]) {
      if (!neighbour || tagOf(neighbour) !== tagOf(row)) continue;
      const twin = path.reduceRight(childAt, neighbour);
      if (twin && tagOf(twin) === tagOf(element) && twin.textContent === element.textContent) return [row, neighbour];
    }
  }
  return [];
}

function rowMark(element, role) {
  const goesSomewhere = role === "link" && !/^(#?$|javascript:)/.test(attribute(element, "href") ?? "");
  if (TEXT_ROLES.has(role) || (goesSomewhere && !element.closest(ROW))) return null;
  const [row, neighbour] = rowAndNeighbour(element);
  if (!row) return null;
  const shared = new Set(textsOf(neighbour));
  const own = [...textsOf(row)].filter((text) => !shared.has(text));
  const words = own.find((text) => /\p{L}/u.test(text)) ?? own.find((text) => text.length > 2);
  return words ? { row: new WeakRef(row), words } : null;
}

function keepsMark(mark) {
  for (const text of textsOf(mark.row.deref() ?? document.createComment(""))) if (text === mark.words) return true;
  return false;
}
