// Receives what the page's world reports: see page/hints.js and page/causes.js.
const listeners = Object.fromEntries(Object.values(INTERESTS).map((name) => [name, new WeakSet()]));
const listening = new WeakSet();
const knownRoots = new WeakSet();
const page = { carrier: null, busy: false, onIdle: null };

function noteListener(interest, target) {
  if (standing && !listeners[interest].has(target)) dropWalk();
  listeners[interest].add(target);
  listening.add(target);
}

function adoptRoot(root) {
  if (knownRoots.has(root)) return;
  knownRoots.add(root);
  dropWalk();
  if (root.mode === "closed") closedRoots.set(root.host, root);
  for (const interest in listeners) {
    root.addEventListener(CHANNEL + interest, (event) => noteListener(interest, event.target), true);
  }
  watchSecrets(root);
}

function connect({ relatedTarget: carrier }) {
  page.carrier = carrier;
  const on = carrier.addEventListener.bind(carrier);
  on("root", () => adoptRoot(carrier.parentNode));
  for (const interest in listeners) {
    on(interest, (event) => noteListener(interest, event.relatedTarget));
  }
  for (const flag of ["busy", "observes", "loop", "timer", "restyles", "deferred", "ticking"]) {
    on(flag, () => (page[flag] = true));
  }
  on("idle", () => {
    page.busy = false;
    page.onIdle?.();
  });
}

addEventListener(CHANNEL, connect, { once: true });
const tellPage = (type) => page.carrier?.dispatchEvent(new Event(type));

function listensTo(interest, target, names = target instanceof Element ? attributeNames(target) : []) {
  return (
    listeners[interest].has(target) ||
    names.some((name) => name.startsWith("on") && INTERESTS[name.slice(2)] === interest)
  );
}

function heardOnPath(interest, element) {
  const hears = (node) => listensTo(interest, node) || listensTo(interest, node.getRootNode());
  return listensTo(interest, window) || !!closest(element, hears);
}

// A closed root that the parser made passes no hook, so the Host asks Chrome about likely hosts.
const LIKELY_HOSTS = "div,section,article,aside,nav,header,footer,main,body,blockquote,h1,h2,h3,h4,h5,h6,:is(span,p):empty";
function likelyHosts(root) {
  const within = root ? [...root.querySelectorAll("*")] : lastRoots.flatMap((one) => [...one.querySelectorAll(LIKELY_HOSTS)]);
  return [...within, ...(root ? [] : lastCustom)].filter((element) => !rootOf(element) && (tagOf(element) !== "span" || element.offsetWidth));
}
