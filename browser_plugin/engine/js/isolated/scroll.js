// Scrolling the page or one of its panes.
function canScroll(element, vertical) {
  if (isViewport(element) && element !== document.body) return false;
  const scrolls = (vertical ? scrollsDown : scrollsAcross)(element, getComputedStyle(element));
  // The body's overflow belongs to the viewport, unless the root has its own.
  return scrolls && (element !== document.body || getComputedStyle(document.documentElement).overflow !== "visible");
}

// Without a ref: a modal's pane, else the page, else the largest pane, as in an application.
function mainPane(vertical) {
  const root = document.scrollingElement ?? document.documentElement;
  const middle = closest(elementAt(innerWidth / 2, innerHeight / 2), (node) => canScroll(node, vertical));
  if (middle && closest(middle, (node) => getComputedStyle(node).position === "fixed")) return middle;
  if (vertical ? root.scrollHeight > innerHeight + 2 : root.scrollWidth > innerWidth + 2) return root;
  const panes = lastRoots.flatMap((one) => [...one.querySelectorAll("*")]).filter((node) => canScroll(node, vertical));
  const area = (node) => node.clientWidth * node.clientHeight;
  return panes.sort((one, other) => area(other) - area(one))[0] ?? root;
}

let scrolling = null;

function scrollPane(target, direction, amount) {
  const vertical = direction === "up" || direction === "down";
  const forward = direction === "down" || direction === "right";
  const scrolls = (node) => canScroll(node, vertical) || (scrollsByScript(node) && !isViewport(node));
  const pane = (target && closest(resolve(target), scrolls)) || mainPane(vertical);
  const [side, offset, size] = vertical ? ["top", "scrollTop", "Height"] : ["left", "scrollLeft", "Width"];
  const before = pane[offset];
  const distance = (forward ? 1 : -1) * (amount ?? Math.round(pane["client" + size] * 0.85));
  acting.scrolled = true;
  if (!canScroll(pane, vertical) && (pane !== document.scrollingElement || pane["scroll" + size] <= pane["client" + size] + 2)) {
    // Nothing here scrolls by itself, but a frame may, or a script that listens to the wheel.
    const { point } = findPoint(pane, isWithin);
    const under = point && elementAt(point.x, point.y);
    if (frameIds.has(under)) return { frame: frameIds.get(under) };
    if (under && heardOnPath("wheel", under)) return { wheel: point, distance };
  }
  pane.scrollBy({ [side]: distance, behavior: "instant" });
  const { flexDirection, direction: writing } = getComputedStyle(pane);
  // A pane that starts at its far end counts down from zero.
  const reversed = vertical ? flexDirection === "column-reverse" : (writing === "rtl") !== (flexDirection === "row-reverse");
  const left = () => (forward !== reversed ? pane["scroll" + size] - pane["client" + size] - Math.abs(pane[offset]) : Math.abs(pane[offset]));
  scrolling = () => ({ moved: Math.round(Math.abs(pane[offset] - before)), left: Math.max(0, Math.floor(left())) });
  return {};
}
