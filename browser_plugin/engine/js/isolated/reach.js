// Finds a point where a target really is, once it is still, enabled and uncovered.
const PATIENCE = 1500;
const SPOTS = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.15], [0.5, 0.85], [0.05, 0.1], [0.95, 0.1], [0.05, 0.9], [0.95, 0.9]];

function describe(element) {
  const cover = closest(element, (node) => /fixed|sticky|absolute/.test(getComputedStyle(node).position)) ?? element;
  const text = shorten(squash(ownLabel(cover, tagOf(cover), {}) || (cover.innerText ?? "")), 120);
  const id = attribute(cover, "id") || attribute(cover, "class");
  return `<${tagOf(cover)}${id ? ` ${shorten(id, 40)}` : ""}>${text && ` ${JSON.stringify(text)}`}`;
}

const controlAt = (hit, own = () => false) =>
  closest(hit, (node) => own(node) || controlRole(node, tagOf(node)) || recordOf.get(node)?.role === "clickable");

// A field's own decoration: a floating label, a drawn checkbox, or an editor over its hidden field.
function decorates(hit, field) {
  if (!(isInput(field) || tagOf(field) === "textarea") || INPUT_ROLES[field.type] === "button") return false;
  const wrapper = closest(field, (node) => isWithin(hit, node));
  if (!wrapper || isViewport(wrapper) || wrapper.querySelectorAll("input,textarea,select,button").length !== 1) return false;
  if (isEditorField(field)) return wrapper.contains(field) && !isWithin(wrapper, field);
  return wrapper === field.parentElement && hit !== wrapper && matches(hit, "span,i,svg,svg *,label");
}

// A hit counts if it is on the target or on its label, and not on another control inside them.
function reaches(hit, element) {
  const own = (node) => node === element || (tagOf(node) === "label" && node.control === element);
  const first = controlAt(hit, own);
  if (first && (own(first) || (tagOf(first) === "a" && first.href === element.href && attribute(first, "href").length > 1))) return true;
  const isDrawing = first === hit && isDisguised(element, tagOf(element));
  return !!hit && (!first || isDrawing || isWithin(element, first) || isEditorField(element)) && decorates(hit, element);
}

function contentBoxes(element) {
  const range = new Range();
  range.selectNodeContents(element);
  return [...range.getClientRects()].map((box) => ({ box, holder: composedParent(element) }));
}

// A line or a ring is not at the middle of its box.
function strokeBoxes(shape) {
  return [0.5, 0.25, 0.75].map((along) => {
    const { x, y } = shape.getPointAtLength(shape.getTotalLength() * along).matrixTransform(shape.getScreenCTM());
    return { box: new DOMRect(x - 1, y - 1, 2, 2), holder: shape };
  });
}

function visibleBoxes(element) {
  const labels = [...(element.labels ?? [])];
  const parts = boxOf(element).width && boxOf(element).height ? [] : [...element.querySelectorAll("*")].slice(0, 20);
  const boxes = [element, ...labels, ...parts]
    .filter((one) => isRendered(one, { visibilityProperty: true }))
    .flatMap((one) => [...one.getClientRects()].map((box) => ({ box, holder: one })));
  if (getComputedStyle(element).display === "contents") boxes.push(...contentBoxes(element));
  if (element instanceof SVGGeometryElement && isRendered(element)) boxes.push(...strokeBoxes(element));
  return boxes.filter(({ box }) => box.width > 1 && box.height > 1);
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

function mayMove(element) {
  const animated = (node) => node.getAnimations().some((animation) => animation.playState === "running" && affectsLayout(animation));
  const scripted = (node) => (page.ticking || page.busy) && MOVES_OR_REVEALS.test(attribute(node, "style"));
  return !!closest(element, (node) => animated(node) || scripted(node));
}

async function isMoving(element) {
  await nextFrame();
  const before = boxOf(element);
  await nextFrame();
  const after = boxOf(element);
  return ["x", "y", "width", "height"].some((side) => Math.abs(before[side] - after[side]) > 0.5);
}

async function tryToReach(target, { enabled, anywhere }, lastTry) {
  const element = resolve(target);
  if (enabled && isDisabled(element)) {
    // A person's press would take the focus out of a field, and many forms only then enable.
    if (isTextField(focusedElement() ?? element)) focusedElement()?.blur();
    return disabled(target.ref);
  }
  const [first] = boxesOf(element);
  if (!first) return new Refusal("not_visible", `${target.ref} is not visible now. Observe the page, and open what holds it.`);
  // What never stops moving is still tried: the guard on the click itself catches a miss.
  if (!lastTry && mayMove(first.holder)) {
    if (await isMoving(first.holder)) return new Refusal("moving", "");
    resolve(target); // It may have become another meanwhile.
  }
  const accepts = anywhere ? isWithin : reaches;
  let found = findPoint(element, accepts);
  for (const block of ["center", "end", "start"]) {
    if (found.point) break;
    bringIntoView(first.holder, block);
    found = findPoint(element, accepts);
  }
  // A wrapper that its inner control fills, such as a tab around a link, is operated through it.
  const inner = !found.point && isWithin(found.cover, element) && controlAt(found.cover);
  if (inner && squash(inner.textContent) === squash(element.textContent)) found = findPoint(element, isWithin);
  if (found.point) return { element, point: found.point };
  if (getComputedStyle(element).pointerEvents === "none" && isWithin(element, found.cover)) return disabled(target.ref);
  if (!found.cover) return new Refusal("not_visible", `${target.ref} cannot be scrolled into view. Open what holds it.`);
  return coveredBy(found.cover, target.ref);
}

const disabled = (ref) => new Refusal("disabled", `${ref} is disabled. Do what enables it first.`);
const coveredBy = (cover, ref) =>
  new Refusal("covered", `${ref} is covered by ${describe(cover)}, so nothing was done. Close or move that first.`);

async function reach(target, options) {
  const deadline = performance.now() + PATIENCE;
  const action = acting;
  for (;;) {
    const lastTry = performance.now() > deadline;
    const outcome = await tryToReach(target, options, lastTry);
    // A guard that was set after the action's end would stop a Human's input.
    if (action.over) throw new Refusal("page_changed", "Nothing was done. Observe the page again.");
    if (!(outcome instanceof Refusal)) {
      const { element, point } = outcome;
      if (options.guard) guard(element, target.ref);
      const focused = focusedElement();
      return { ...point, scrolled: acting.scrolled, blurs: !!focused && focused !== element && isTextField(focused) };
    }
    await nextFrame();
    if (lastTry) throw outcome;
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
    const moving = mayMove(owner) && (await isMoving(owner));
    // Chrome routes input to frames by what it last painted.
    if (point.scrolled || tries) await nextFrame().then(nextFrame);
    const { x, y } = place();
    const hit = elementAt(x, y);
    const late = performance.now() > deadline;
    if (hit === owner && (late || !moving)) return { x, y, scrolled: point.scrolled || tries > 0 };
    if (late) throw coveredBy(hit ?? document.documentElement, ref);
    if (hit !== owner) centre(owner, place);
  }
}

// Scrolls each pane around a frame until a point of it is at that pane's middle.
function centre(owner, place) {
  for (let pane = composedParent(owner); pane; pane = composedParent(pane)) {
    if (pane !== document.scrollingElement && !SCROLLS.test(getComputedStyle(pane).overflow)) continue;
    const box = pane === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : boxOf(pane);
    const { x, y } = place();
    pane.scrollBy({ left: x - box.x - box.width / 2, top: y - box.y - box.height / 2, behavior: "instant" });
  }
  acting.scrolled = true;
}
