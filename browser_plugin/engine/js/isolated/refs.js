// A ref's number stands for one element, for as long as it means what the Bot was shown.
const recordOf = new WeakMap();
const records = new Map();
const collected = new FinalizationRegistry((number) => records.delete(number));
let lastNumber = 0;

const INFORMAL_ROLES = words("clickable hoverable draggable droppable scrollable");

function numberFor(element, role) {
  let record = recordOf.get(element);
  if (!record || (record.mark && !keepsMark(record.mark))) {
    record = { number: ++lastNumber, element: new WeakRef(element), mark: rowMark(element, role) };
    recordOf.set(element, record);
    records.set(record.number, record);
    collected.register(element, record.number);
  } else if (role !== "link") record.mark ??= rowMark(element, role);
  record.role = role;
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
  if (recordOf.get(element) !== record || (record.mark && !keepsMark(record.mark))) throw stale("is in a row that now shows something else");
  if (!isRendered(element, { visibilityProperty: true })) return element; // It has no name to compare.
  const current = (informal ? informalName(element, role) : nameOf(element, role)).toWellFormed();
  if (name !== null && current !== name) throw stale(`has changed: it is now named ${JSON.stringify(current)}`);
  return element;
}
