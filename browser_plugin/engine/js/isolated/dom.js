// The composed tree. A form's fields shadow its properties by name, so these go by prototype.
const reader = (type, name) =>
  Function.prototype.call.bind(Object.getOwnPropertyDescriptor(type.prototype, name).get);
const method = (type, name) => Function.prototype.call.bind(type.prototype[name]);
const firstChild = reader(Node, "firstChild");
const nextSibling = reader(Node, "nextSibling");
const parentNode = reader(Node, "parentNode");
const nodeType = reader(Node, "nodeType");
const tagOf = reader(Element, "localName");
const openRoot = reader(Element, "shadowRoot");
const attribute = method(Element, "getAttribute");
const attributeNames = method(Element, "getAttributeNames");
const matches = method(Element, "matches");
const boxOf = method(Element, "getBoundingClientRect");
const isRendered = method(Element, "checkVisibility");

const words = (list) => new Set(list.split(" "));
const squash = (text) => text.replace(/[\s\0-\x1f]+/g, " ").trim();
const shorten = (text, most) => (text.length > most ? text.slice(0, most - 1) + "…" : text);

const closedRoots = new WeakMap();
const rootOf = (element) => openRoot(element) ?? closedRoots.get(element);

// `holder` is an element, or its shadow root if it has one.
function eachChild(holder, tag, visit, context) {
  const assigned = tag === "slot" && holder.assignedNodes?.();
  if (assigned?.length) return assigned.forEach((node) => visit(node, context));
  for (let node = firstChild(holder); node; node = nextSibling(node)) visit(node, context);
}

function composedParent(node) {
  const parent = parentNode(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = closedRoots.get(parent)?.querySelectorAll("slot") ?? [];
  return node.assignedSlot ?? [...slots].find((slot) => slot.name === (node.slot ?? "")) ?? parent;
}

function closest(node, test) {
  while (node && !test(node)) node = composedParent(node);
  return node;
}

const isWithin = (node, ancestor) => !!closest(node, (other) => other === ancestor);

function descend(pick) {
  let element = pick(document);
  while (element && rootOf(element)) {
    const inner = pick(rootOf(element));
    if (!inner || inner === element || inner.getRootNode() !== rootOf(element)) break;
    element = inner;
  }
  return element;
}

const elementAt = (x, y) => descend((root) => root.elementFromPoint(x, y));
const focusedElement = () => descend((root) => root.activeElement);

// Unlike timers, these tasks cannot be cancelled by the page.
const pause = (delay = 0) => scheduler.postTask(() => {}, { delay });
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), pause(100)]);

class Refusal {
  constructor(code, message) {
    Object.assign(this, { code, message });
  }
}
