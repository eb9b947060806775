// One action, from just before its input until what it caused has finished.
const LONGEST_TRANSITION = 1000;
const MOVES_OR_REVEALS = /opacity|visib|display|transform|translate|scale|rotate|height|width|top|left|right|bottom|margin|grid|flex|clip/i;
const POINTER_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

// A new document counts as an action's work until it first settles.
let acting = { guard: null, scrolled: false, seen: new WeakSet() };

function affectsLayout(animation) {
  const properties = animation.transitionProperty ?? Object.keys(Object.assign({}, ...animation.effect.getKeyframes()));
  return MOVES_OR_REVEALS.test(properties);
}

const animations = () => lastRoots.flatMap((root) => root.getAnimations());

// The page may change between the hit test and the press. Then the press goes nowhere.
function guardPointer(event) {
  const { guard } = acting;
  if (!guard || !event.isTrusted) return;
  if (event.type === "pointerdown" && !guard.landed && !guard.refusal) {
    const hit = elementAt(event.clientX, event.clientY);
    guard.landed = isWithin(hit, guard.element) || reaches(hit, guard.element);
    if (!guard.landed) guard.refusal = coveredBy(hit ?? document.documentElement, guard.ref);
  }
  if (!guard.refusal) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function watchPointer() {
  for (const type of POINTER_EVENTS) addEventListener(type, guardPointer, true);
}

function arm() {
  hostInput = true;
  watchPointer(); // `document.open` drops the window's listeners.
  acting = { guard: null, scrolled: false, seen: new WeakSet(animations().map((one) => one.effect?.target ?? one)) };
  page.busy = page.loop = page.deferred = page.ticking = false;
  watchNotices();
  tellPage("arm");
}

function disarm() {
  hostInput = false;
  acting.over = true;
  acting.guard = null;
  page.busy = false;
  page.onIdle?.();
  noticeWatcher.disconnect();
  notices.clear();
  tellPage("disarm");
}

function checkLanding() {
  const { guard } = acting;
  acting.guard = null;
  if (!guard || guard.landed) return;
  throw guard.refusal ?? new Refusal("missed", `The click did not arrive at ${guard.ref}. Observe the page before trying again.`);
}

function newTransitions() {
  const started = animations().filter((animation) => {
    const { effect } = animation;
    if (animation.playState !== "running" || !effect?.target || acting.seen.has(effect.target)) return false;
    return effect.getComputedTiming().endTime - animation.currentTime <= LONGEST_TRANSITION && affectsLayout(animation);
  });
  for (const { effect } of started) acting.seen.add(effect.target);
  return started.map((animation) => animation.finished.catch(() => {}));
}

async function settle(limit) {
  hostInput = false;
  acting.guard = null;
  const deadline = performance.now() + limit;
  const timer = new TaskController();
  const timeUp = scheduler.postTask(() => {}, { delay: limit, signal: timer.signal }).catch(() => {});
  try {
    for (let round = 0; performance.now() < deadline; round++) {
      // Scroll events and layout observers only fire with a frame.
      if (acting.scrolled || page.observes) await nextFrame();
      await pause();
      const waits = round < 4 ? newTransitions() : [];
      if (page.busy) waits.push(new Promise((done) => (page.onIdle = done)));
      if (!waits.length) return acting.downloads ? "downloading" : page.loop ? "updating" : "still";
      await Promise.race([Promise.all(waits), timeUp]);
    }
    return "limit";
  } finally {
    timer.abort();
  }
}

// Chrome announces a scripted download a moment after the page has asked for it.
navigation.addEventListener("navigate", (event) => (acting.downloads ||= event.downloadRequest !== null));

// Resolves at the next input that Chrome did not get from the Host.
let hostInput = false;
function nextHumanInput() {
  return new Promise((done) => {
    const stop = new AbortController();
    const heard = (event) => event.isTrusted && !hostInput && (stop.abort(), done(true));
    for (const type of ["pointerdown", "keydown", "wheel"]) {
      addEventListener(type, heard, { capture: true, passive: true, signal: stop.signal });
    }
  });
}
