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

// A script that edits rules in place leaves what was learnt from the sheets out of date.
for (const name of ["replace", "replaceSync", "deleteRule", "removeRule"]) {
  after(CSSStyleSheet.prototype, name, () => signal("restyles"));
}
for (const name of ["style", "styleMap", "selectorText"]) {
  const property = getOwnPropertyDescriptor(CSSStyleRule.prototype, name);
  after(property, name === "selectorText" ? "set" : "get", () => signal("restyles"));
  defineProperty(CSSStyleRule.prototype, name, property);
}
for (const name of ["insertRule", "deleteRule"]) after(CSSGroupingRule.prototype, name, () => signal("restyles"));
