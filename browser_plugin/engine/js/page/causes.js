// Follows which asynchronous work descends from the current action. Work whose ancestor began
// before the action (a poll, a stream, an animation) is background, and is never waited for.
const LONGEST_TIMER = 1000;
const NOTABLE_TIMER = 3000;
const LOOP_GRACE = 700;
const LOOP_GRACE_ON_LOAD = 150;
const MICROTASK_DEPTH = 40;
const BACKGROUND = { action: null };

const now = performance.now.bind(performance);
const microtask = queueMicrotask.bind(window);
const currentEvent = getter(window, "event");
const targetOf = getter(Event, "target");
const FEEDS = [XMLHttpRequest, WebSocket, EventSource, Worker, BroadcastChannel, MessagePort];

// Until the first action, the cause is the page's own loading.
let action;
function startAction(grace) {
  action = { grace, held: 0 };
  action.action = action;
}
startAction(LOOP_GRACE_ON_LOAD);
let running = null;
let entries = 0;
const jobOfFeed = sealed(new WeakMap());
const lastPost = { job: BACKGROUND };

listen(carrier, "arm", () => startAction(LOOP_GRACE));
listen(carrier, "disarm", () => (action = null));

function cause() {
  if (running) return running;
  const event = currentEvent(window);
  const source = event && targetOf(event);
  for (let i = 0; source && i < FEEDS.length; i++) {
    if (!isA(FEEDS[i], source)) continue;
    if (FEEDS[i] === MessagePort) return lastPost.job;
    return jobOfFeed.get(source)?.held ? jobOfFeed.get(source) : BACKGROUND;
  }
  return action;
}

// A job that descends from its like is a loop, which gets a short grace and no more.
function endless(job, delay, grace) {
  let first = job;
  for (let other = job.parent; other; other = other.parent) {
    if (other.key !== job.key) continue;
    job.repeats = other.repeats + 1;
    first = other.first;
    break;
  }
  job.first = first;
  if (job.repeats === 0 || (job.repeats === 1 && delay <= LONGEST_TIMER / 2)) return false;
  return job.began + delay - first.began > grace;
}

// Starts a job that settling waits for, if the action caused it.
function begin(key, { delay = 0, repeats = 0, grace = 0, parent = action && cause() } = {}) {
  if (!action || parent.action !== action) return BACKGROUND;
  if (delay > LONGEST_TIMER) {
    if (delay < NOTABLE_TIMER && !repeats && action.grace === LOOP_GRACE) signal("timer");
    return BACKGROUND;
  }
  const job = { action, parent, key, repeats, began: now(), held: true };
  if (endless(job, delay, grace || action.grace)) {
    signal("loop");
    return BACKGROUND;
  }
  if (action.held++ === 0) signal("busy");
  if (delay < 20) signal("deferred");
  return job;
}

function end(job) {
  if (!job?.held) return;
  job.held = false;
  if (--job.action.held === 0 && job.action === action) signal("idle");
}

// Makes the job the cause of what runs now, and of the promise reactions that follow from it.
function enter(job) {
  if (!action) return;
  running = job;
  const entry = ++entries;
  let depth = MICROTASK_DEPTH;
  microtask(function leave() {
    if (entry !== entries) return;
    if (depth--) microtask(leave);
    else running = null;
  });
}
