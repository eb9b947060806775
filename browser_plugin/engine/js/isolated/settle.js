// One action, from just before its input until what it caused has finished.
const LONGEST_TRANSITION = 1000;
const LONGEST_REFRESH = 2000;
const MOVES_OR_REVEALS = /opacity|visib|display|transform|translate|scale|rotate|height|width|top|left|right|bottom|margin|grid|flex|clip/i;

// A new document counts as an action's work until it first settles.
let acting = { arrived: true, guard: null, scrolled: false, seen: new WeakSet() };

function affectsLayout(animation) {
  const properties = animation.transitionProperty ?? Object.keys(Object.assign({}, ...animation.effect.getKeyframes()));
  return MOVES_OR_REVEALS.test(properties);
}

const animations = () => lastRoots.flatMap((root) => root.getAnimations());

function arm() {
  hostInput = true;
  watchInput(); // `document.open` drops the window's listeners.
  acting = { guard: null, scrolled: false, seen: new WeakSet(animations().map((one) => one.effect?.target ?? one)) };
  page.busy = page.timer = page.loop = page.deferred = page.ticking = false;
  watchNotices();
  tellPage("arm");
}

function disarm() {
  hostInput = false;
  acting.over = true;
  acting.guard = acting.typing = null;
  page.busy = false;
  page.onIdle?.();
  noticeWatcher.disconnect();
  notices.clear();
  tellPage("disarm");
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

// How long a page that has just arrived says that it will wait before it goes elsewhere.
function refreshDelay() {
  const content = acting.arrived && document.querySelector("meta[http-equiv=refresh i]:not(noscript *)")?.content;
  return /^[\s\d.]+[;,]\s*\S/.test(content) ? parseFloat(content) * 1000 : Infinity;
}

async function settle(limit) {
  hostInput = false;
  acting.guard = acting.typing = null;
  const deadline = performance.now() + limit;
  const timer = new TaskController();
  const timeUp = scheduler.postTask(() => {}, { delay: limit, signal: timer.signal }).catch(() => {});
  try {
    for (let round = 0; performance.now() < deadline; round++) {
      // Scroll events and layout observers fire with a frame, and IntersectionObserver just after it.
      if (acting.scrolled || page.observes) await nextFrame().then(() => pause());
      await pause();
      layOut();
      const waits = round < 4 ? newTransitions() : [];
      if (page.busy) waits.push(new Promise((done) => (page.onIdle = done)));
      if (round === 0 && refreshDelay() <= LONGEST_REFRESH) waits.push(pause(refreshDelay() + 500));
      if (!waits.length) return { worked: round > 0, download: !!acting.downloads, loop: !!page.loop, timer: !!page.timer };
      await Promise.race([Promise.all(waits), timeUp]);
    }
    return { limit: true };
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
