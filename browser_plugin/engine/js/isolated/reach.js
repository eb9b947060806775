// Finds a point where a target really is, once it is still, enabled and uncovered.
const PATIENCE = 1500;
const SPOTS = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.15], [0.5, 0.85], [0.05, 0.1], [0.95, 0.1], [0.05, 0.9], [0.95, 0.9]];

function describe(element) {
  const cover = closest(element, (node) => /fixed|sticky|absolute/.test(getComputedStyle(node).position)) ?? element;
  const text = shorten(squash(ownLabel(cover, tagOf(cover), {}) || (cover.innerText ?? "")), 120);
  const id = attribute(cover, "id") || attribute(cover, "class");
  return `<${tagOf(cover)}${id ? ` ${shorten(id, 40)}` : ""}>${text && ` ${JSON.stringify(text)}`}`;
}

// A hit counts if it is on the target or on its label, and not on another control inside them.
function reaches(hit, element) {
  const own = (node) => node === element || (tagOf(node) === "label" && node.control === element);
  const first = closest(hit, (node) => own(node) || controlRole(node, tagOf(node)));
  return !!first && own(first);
}

function visibleBoxes(element) {
  const labels = [...(element.labels ?? [])];
  const parts = boxOf(element).width && boxOf(element).height ? [] : [...element.querySelectorAll("*")].slice(0, 20);
  return [element, ...labels, ...parts]
    .filter((one) => isRendered(one, { visibilityProperty: true }))
    .flatMap((one) => [...one.getClientRects()].map((box) => ({ box, holder: one })))
    .filter(({ box }) => box.width > 1 && box.height > 1);
}

function areaBoxes(area) {
  const image = [...area.getRootNode().querySelectorAll("img[usemap]")].find((one) => [...areasOf(one)].includes(area));
  if (!image) return [];
  const numbers = area.coords.split(/[\s,]+/).map(Number).slice(0, /^circ/i.test(area.shape) ? 2 : undefined);
  const [xs, ys] = [0, 1].map((axis) => numbers.filter((number, index) => index % 2 === axis));
  const [x, y, { left, top }] = [Math.min(...xs), Math.min(...ys), boxOf(image)];
  return [{ holder: image, box: new DOMRect(left + x, top + y, Math.max(...xs) - x, Math.max(...ys) - y) }];
}

const boxesOf = (element) => (tagOf(element) === "area" ? areaBoxes(element) : visibleBoxes(element));

function findPoint(element, accepts) {
  let cover = null;
  for (const { box } of boxesOf(element)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    for (const [across, down] of width < 0 || height < 0 ? [] : SPOTS) {
      const point = { x: left + width * across, y: top + height * down };
      const hit = elementAt(point.x, point.y);
      if (accepts(hit, element)) return { point };
      cover ??= hit;
    }
  }
  return { cover };
}

function bringIntoView(element, block) {
  element.scrollIntoView({ block, inline: block === "center" ? "center" : "nearest", behavior: "instant" });
  acting.scrolled = true;
}

async function isMoving(element) {
  const animated = (node) => node.getAnimations().some((animation) => animation.playState === "running" && affectsLayout(animation));
  const scripted = (node) => (page.ticking || page.busy) && MOVES_OR_REVEALS.test(attribute(node, "style"));
  if (!closest(element, (node) => animated(node) || scripted(node))) return false;
  await nextFrame();
  const before = boxOf(element);
  await nextFrame();
  const after = boxOf(element);
  return ["x", "y", "width", "height"].some((side) => Math.abs(before[side] - after[side]) > 0.5);
}

async function tryToReach(target, { enabled, anywhere }, lastTry) {
  const element = resolve(target);
  if (enabled && isDisabled(element)) return new Refusal("disabled", `${target.ref} is disabled. Do what enables it first.`);
  const [first] = boxesOf(element);
  if (!first) return new Refusal("not_visible", `${target.ref} is not visible now. Observe the page, and open what holds it.`);
  // What never stops moving is still tried: the guard on the click itself catches a miss.
  if (!lastTry && (await isMoving(first.holder))) return new Refusal("moving", "");
  const accepts = anywhere ? isWithin : reaches;
  let found = findPoint(element, accepts);
  for (const block of ["center", "end", "start"]) {
    if (found.point) break;
    bringIntoView(first.holder, block);
    found = findPoint(element, accepts);
  }
  // A wrapper that its inner control fills, such as a tab around a link, is operated through it.
  if (!found.point && isWithin(found.cover, element)) found = findPoint(element, isWithin);
  if (found.point) return found.point;
  if (!found.cover) return new Refusal("not_visible", `${target.ref} cannot be scrolled into view. Open what holds it.`);
  return coveredBy(found.cover, target.ref);
}

const coveredBy = (cover, ref) =>
  new Refusal("covered", `${ref} is covered by ${describe(cover)}, so nothing was done. Close or move that first.`);

async function reach(target, options) {
  const deadline = performance.now() + PATIENCE;
  const action = acting;
  for (;;) {
    const lastTry = performance.now() > deadline;
    const outcome = await tryToReach(target, options, lastTry);
    if (!(outcome instanceof Refusal)) {
      const element = resolve(target);
      if (options.guard) acting.guard = { element, ref: target.ref, landed: false, refusal: null };
      return { ...outcome, scrolled: acting.scrolled };
    }
    await nextFrame();
    if (lastTry || action.over) throw outcome;
  }
}

const frameOwners = new Map();

// Carries a point from a child frame's viewport into this one's, scrolling it into view.
async function throughFrame(frameId, point, ref) {
  const owner = frameOwners.get(frameId)?.deref();
  if (!owner?.isConnected) throw new Refusal("stale_ref", `The frame of ${ref} is gone. Observe the page again.`);
  const place = () => {
    const [box, style] = [boxOf(owner), getComputedStyle(owner)];
    const x = box.left + ((owner.clientLeft + parseFloat(style.paddingLeft) + point.x) * box.width) / owner.offsetWidth;
    const y = box.top + ((owner.clientTop + parseFloat(style.paddingTop) + point.y) * box.height) / owner.offsetHeight;
    return { x, y };
  };
  const deadline = performance.now() + PATIENCE;
  for (let tries = 0; ; tries++) {
    const moving = await isMoving(owner);
    // Chrome routes input to frames by what it last painted.
    if (point.scrolled || tries) await nextFrame().then(nextFrame);
    const { x, y } = place();
    const hit = elementAt(x, y);
    const late = performance.now() > deadline;
    if (hit === owner && (late || !moving)) return { x, y, scrolled: point.scrolled || tries > 0 };
    if (late) throw coveredBy(hit ?? document.documentElement, ref);
    if (tries === 0) bringIntoView(owner, "center");
    else if (!hit) scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: "instant" });
  }
}
