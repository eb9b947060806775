// Input that would land on something other than its target is stopped before the page sees it.
const POINTER_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function guard(element, ref) {
  acting.guard = { element, ref, pressedAt: null, refusal: null };
  acting.pressed = element;
  acting.pressedText = squash(element.innerText ?? "");
}

const hasMoved = ({ element, pressedAt }) =>
  element.isConnected && boxOf(element).width > 0 && Math.hypot(boxOf(element).x - pressedAt.x, boxOf(element).y - pressedAt.y) > 2;

const missed = (ref) => new Refusal("missed", `The click did not arrive at ${ref}. Observe the page before trying again.`);

function guardPointer(event) {
  const { guard } = acting;
  if (!guard || !event.isTrusted) return;
  const first = event.type === "pointerdown" && !guard.pressedAt;
  if (!guard.refusal && (first || (event.type === "pointerup" && guard.pressedAt && hasMoved(guard)))) {
    const hit = elementAt(event.clientX, event.clientY);
    if (isWithin(hit, guard.element) || reaches(hit, guard.element)) guard.pressedAt = boxOf(guard.element);
    else guard.refusal = first ? coveredBy(hit ?? document.documentElement, guard.ref) : missed(guard.ref);
  }
  if (guard.refusal) swallow(event);
}

// Leaving a field can add a line of text, which moves the target between press and release.
function followPress() {
  const { guard } = acting;
  return (guard?.pressedAt && hasMoved(guard) && findPoint(guard.element, reaches).point) || null;
}

function checkLanding() {
  const { guard } = acting;
  acting.guard = null;
  if (guard && (guard.refusal || !guard.pressedAt)) throw guard.refusal ?? missed(guard.ref);
}

// If the page moves the focus to a button, a typed space must not press it.
function guardKeys(event) {
  const { typing } = acting;
  if (!typing || !event.isTrusted || isTextField(focusedElement() ?? document.documentElement)) return;
  typing.strayed = true;
  swallow(event);
}

function watchInput() {
  for (const type of POINTER_EVENTS) addEventListener(type, guardPointer, true);
  addEventListener("keydown", guardKeys, true);
}

// Chrome routes input to a frame of another process by where it last painted that frame.
let pointerAt = null;
const notePointer = (event) => (pointerAt = event);

function expectPointer() {
  pointerAt = null;
  addEventListener("pointermove", notePointer, { capture: true, once: true });
}

const pointerArrived = ({ x, y }) => !!pointerAt && Math.hypot(pointerAt.clientX - x, pointerAt.clientY - y) < 4;
