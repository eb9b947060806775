// What a screenshot needs: secrets hidden, refs drawn, and the box of a part.
let undoPicture = [];

// The commonest of the elements to which HTML gives no shadow root.
const NEVER_HOSTS = "a,td,tr,li,code,em,b,i,img,br,dt,dd,option,path";

function everyRoot(root = document) {
  const roots = [root];
  const elements = root.querySelectorAll(`:not(${NEVER_HOSTS})`);
  for (let index = 0, { length } = elements; index < length; index++) {
    const inner = rootOf(elements[index]);
    if (inner) roots.push(...everyRoot(inner));
  }
  return roots;
}

// An animation hides a field without a change to the DOM.
function hideSecrets() {
  for (const field of everyRoot().flatMap((root) => [...root.querySelectorAll("input,textarea")])) {
    if (field.type === "password" || !isTextField(field) || !field.value || !isSecret(field)) continue;
    const veil = field.animate({ filter: ["contrast(0)", "contrast(0)"] }, 30000);
    undoPicture.push(() => veil.cancel());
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
  return { x: scrollX, y: scrollY, view: [innerWidth, innerHeight], page: [width, height], density: devicePixelRatio, dressed: undoPicture.length > 0 };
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
