// A ref's number stands for one element, for as long as it means what the Bot was shown.
const recordOf = new WeakMap();
const records = new Map();
const collected = new FinalizationRegistry((number) => records.delete(number));
let lastNumber = 0;

const INFORMAL_ROLES = words("clickable hoverable draggable droppable scrollable");
const ROW = "tr,li,[role=row],[role=listitem]";

// Lists reuse their rows: a plain "Delete" means whatever its row begins with. Digits are
// left out, because counters and clocks change in rows that stay what they were.
function rowSubject(element) {
  const row = element.parentElement?.closest(ROW);
  if (!row) return "";
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    if (/\p{L}/u.test(data) && !parentElement.closest("button,select,textarea,[contenteditable]")) {
      return element.contains(parentElement) ? "" : squash(data.replace(/\d+/g, ""));
    }
  }
  return "";
}

const subjectOf = (element, role) => (role === "button" || role === "checkbox" ? rowSubject(element) : "");

function numberFor(element, role) {
  const subject = subjectOf(element, role);
  let record = recordOf.get(element);
  if (record?.subject !== subject) {
    records.delete(record?.number);
    record = { number: ++lastNumber, subject, element: new WeakRef(element) };
    recordOf.set(element, record);
    records.set(record.number, record);
    collected.register(element, record.number);
  }
  return record.number;
}

// `name` is null where the Bot was shown it with a secret masked.
function resolve({ ref, number, role, name }) {
  const stale = (why) => new Refusal("stale_ref", `${ref} ${why}. Observe the page and use a ref from there.`);
  const record = records.get(number);
  const element = record?.element.deref();
  if (!element?.isConnected) throw stale("is no longer on the page");
  const informal = INFORMAL_ROLES.has(role);
  if (!informal && controlRole(element, tagOf(element)) !== role) throw stale(`is no longer a ${role}`);
  if (subjectOf(element, role) !== record.subject) throw stale("is in a row that now shows something else");
  if (!isRendered(element, { visibilityProperty: true })) return element; // It has no name to compare.
  const current = (informal ? informalName(element, role) : nameOf(element, role)).toWellFormed();
  if (name !== null && current !== name) throw stale(`has changed: it is now named ${JSON.stringify(current)}`);
  return element;
}
