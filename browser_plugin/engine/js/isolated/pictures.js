// What a screenshot needs: secrets hidden, refs drawn, and the box of a part.
let undoPicture = [];

// An animation hides a field without a change to the DOM.
function hideSecrets() {
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      if (rootOf(element)) roots.push(rootOf(element));
      if (!(isInput(element) || element instanceof HTMLTextAreaElement) || element.type === "password") continue;
      if (!isTextField(element) || !element.value || !isSecret(element)) continue;
      const veil = element.animate({ filter: ["contrast(0)", "contrast(0)"] }, 30000);
      undoPicture.push(() => veil.cancel());
    }
  }
}

function drawMarks(prefix, whole) {
  const layer = document.createElement("div");
  layer.popover = "manual";
  layer.style.cssText = "all:initial;position:absolute;left:0;top:0;pointer-events:none";
  const marks = layer.attachShadow({ mode: "closed" });
  for (const { number, element } of records.values()) {
    const box = element.deref()?.isConnected && recordOf.get(element.deref()).number === number && boxesOf(element.deref())[0]?.box;
    if (!box || (!whole && (box.bottom < 0 || box.top > innerHeight))) continue;
    const mark = marks.appendChild(document.createElement("div"));
    mark.style.cssText = `position:absolute;outline:1px solid #d10050;left:${box.left + scrollX}px;top:${box.top + scrollY}px;width:${box.width}px;height:${box.height}px`;
    const label = mark.appendChild(document.createElement("b"));
    label.style.cssText = `position:absolute;top:${box.top < 12 ? 0 : -12}px;font:bold 11px/12px sans-serif;padding:0 2px;color:#fff;background:#d10050`;
    label.textContent = prefix + number;
  }
  document.documentElement.append(layer);
  layer.showPopover();
  undoPicture.push(() => layer.remove());
}

function dressForPicture(prefix, whole) {
  hideSecrets();
  if (prefix) drawMarks(prefix, whole);
  const { scrollWidth: width, scrollHeight: height } = document.scrollingElement ?? document.documentElement;
  return { x: scrollX, y: scrollY, view: [innerWidth, innerHeight], page: [width, height], density: devicePixelRatio };
}

function undress() {
  for (const undo of undoPicture.splice(0)) undo();
}

function partBox(target) {
  const element = resolve(target);
  const [first] = boxesOf(element);
  if (!first) throw new Refusal("not_visible", `${target.ref} is not visible now. Observe the page again.`);
  first.holder.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return boxOf(first.holder).toJSON();
}
