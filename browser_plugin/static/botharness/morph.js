// hx-swap="morph" changes only what differs. Parts of a page are redrawn several times a second
// while a Bot works, and replacing them would lose the focus, or a click between press and release.
(() => {
  const isSame = (old, fresh) => old.nodeName === fresh.nodeName && old.id === fresh.id;

  // htmx binds a request's address when it first meets an element.
  const asksTheSame = (old, fresh) =>
    ["hx-get", "hx-post"].every((name) => old.getAttribute?.(name) === fresh.getAttribute?.(name));

  function morphChildren(parent, fresh) {
    const wanted = new Set([...fresh.children].map((child) => child.id));
    for (const child of [...parent.children]) if (child.id && !wanted.has(child.id)) child.remove();
    let next = parent.firstChild;
    for (const node of [...fresh.childNodes]) {
      const old = counterpart(next, node);
      if (!old) {
        parent.insertBefore(node, next);
        continue;
      }
      next = removeUpTo(next, old).nextSibling;
      morph(old, node);
    }
    removeUpTo(next, null);
  }

  function counterpart(start, node) {
    for (let old = start; old; old = old.nextSibling) {
      if (isSame(old, node) && asksTheSame(old, node)) return old;
      // Only an id is reason enough to drop elements that stand before its bearer.
      if (!node.id && (old.nodeType === Node.ELEMENT_NODE || node.nodeType !== Node.ELEMENT_NODE)) break;
    }
    return null;
  }

  function removeUpTo(node, end) {
    while (node !== end) {
      const gone = node;
      node = node.nextSibling;
      gone.remove();
    }
    return end;
  }

  function morph(old, fresh) {
    if (old.nodeType !== Node.ELEMENT_NODE) {
      if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
      return;
    }
    if (old.hasAttribute("data-morph-keep")) return;
    // Scripts write a time in the reader's zone.
    if (old.localName === "time" && old.dateTime === fresh.dateTime) return;
    // What the Human has just changed stays as they left it until the Host has answered.
    if (old.matches(".htmx-request, [data-asking]")) return;
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    morphChildren(old, fresh);
    if (old.type === "checkbox") old.checked = old.defaultChecked;
    if (old.localName === "select") old.value = old.querySelector("[selected]")?.value;
  }

  htmx.defineExtension("morph", {
    handleSwap(style, target, fragment) {
      if (style !== "morph") return false;
      const slot = document.activeElement?.dataset.focusSlot;
      morphChildren(target, fragment);
      if (slot) target.querySelector(`[data-focus-slot="${slot}"]`)?.focus();
      return [...target.children];
    },
  });
})();
