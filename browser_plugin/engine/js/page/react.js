// React listens at its root, and keeps each element's own handlers in a property of the element.
const REACT_HANDLERS = {
  __proto__: null, onMouseDown: "mousedown", onPointerDown: "pointerdown", onDoubleClick: "dblclick",
  onContextMenu: "contextmenu", onMouseEnter: "mouseenter", onMouseOver: "mouseover", onDrop: "drop",
};
const { ownKeys } = Reflect;
const selectAll = unbound(Document.prototype.querySelectorAll);
const startsWith = unbound(String.prototype.startsWith);
let usesReact = false;
let reactProperty = "";

function keyOf(object, start) {
  const keys = ownKeys(object);
  for (let i = 0; i < keys.length; i++) if (typeof keys[i] === "string" && startsWith(keys[i], start)) return keys[i];
  return "";
}

// It marks its root just before it listens there.
after(EventTarget.prototype, "addEventListener", (target, args) => {
  if (args[0] === "dragexit" && target) usesReact ||= !!keyOf(target, "_reactListening");
});

listen(carrier, "survey", () => {
  const elements = usesReact ? selectAll(document, "body *") : [];
  for (let i = elements.length - 1; i >= 0 && !reactProperty; i -= 1 + (elements.length >> 6)) {
    reactProperty = keyOf(elements[i], "__reactProps$");
  }
  for (let i = 0; reactProperty && i < elements.length; i++) {
    const properties = elements[i][reactProperty];
    for (const name in properties) if (REACT_HANDLERS[name] && properties[name]) report(elements[i], REACT_HANDLERS[name]);
  }
});
