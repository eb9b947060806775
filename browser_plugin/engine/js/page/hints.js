// Tells the isolated world what it cannot see for itself: shadow roots, listeners, observers.
const append = unbound(Node.prototype.appendChild);
const remove = unbound(CharacterData.prototype.remove);
const rootOf = unbound(Node.prototype.getRootNode);

// Nothing can be observing a root this new, so the page cannot notice the carrier's visit.
after(Element.prototype, "attachShadow", (host, args, root) => {
  append(root, carrier);
  signal("root");
  remove(carrier);
});

function report(target, type) {
  const interest = INTERESTS[type];
  if (!interest) return;
  if (isA(Element, target) && isA(ShadowRoot, rootOf(target))) {
    // As a related target it would be replaced by its shadow host.
    dispatch(target, new Event(CHANNEL + interest));
  } else signal(interest, target);
}

after(EventTarget.prototype, "addEventListener", (target, args) => {
  if (typeof args[0] === "string") report(target ?? window, args[0]);
});

for (const owner of [window, Document.prototype, HTMLElement.prototype, SVGElement.prototype]) {
  for (const type in INTERESTS) {
    const property = getOwnPropertyDescriptor(owner, "on" + type);
    if (!property) continue;
    after(property, "set", (target, args) => args[0] && report(target ?? window, type));
    defineProperty(owner, "on" + type, property);
  }
}

for (const observer of [IntersectionObserver, ResizeObserver]) {
  after(observer.prototype, "observe", () => signal("observes"));
}

// React listens at its root, and keeps each element's own handlers in a property.
const REACT_HANDLERS = { onMouseDown: "mousedown", onPointerDown: "pointerdown", onDoubleClick: "dblclick", onContextMenu: "contextmenu", onMouseEnter: "mouseenter", onMouseOver: "mouseover", onDrop: "drop" };
const { ownKeys } = Reflect;
const selectAll = unbound(Document.prototype.querySelectorAll);
const startsWith = unbound(String.prototype.startsWith);
let reactProperty = "";

function findReactProperty(elements) {
  for (let i = elements.length - 1; i >= 0; i -= 1 + (elements.length >> 6)) {
    const keys = ownKeys(elements[i]);
    for (let k = 0; k < keys.length; k++) if (typeof keys[k] === "string" && startsWith(keys[k], "__reactProps$")) return keys[k];
  }
  return "";
}

listen(carrier, "survey", () => {
  const keys = ownKeys(document);
  let usesReact = false;
  for (let k = 0; k < keys.length; k++) usesReact ||= typeof keys[k] === "string" && startsWith(keys[k], "_reactListening");
  if (!usesReact) return;
  const elements = selectAll(document, "body *");
  reactProperty ||= findReactProperty(elements);
  for (let i = 0; reactProperty && i < elements.length; i++) {
    const properties = elements[i][reactProperty];
    for (const name in properties) if (properties[name] && name[0] === "o" && REACT_HANDLERS[name]) report(elements[i], REACT_HANDLERS[name]);
  }
});
