// Connects each source of asynchronous work to causes.js.
const REPLY_WAIT = 1000;
const FOLLOW_UP_WAIT = 80;
const UNPAINTED_FRAME_WAIT = 100;
const IDLE_RETRY = 50;
const STREAM_GRACE = 2000;

const then = unbound(Promise.prototype.then);
const sourceText = unbound(Function.prototype.toString);
const postTask = scheduler.postTask.bind(scheduler);
const endAfter = (job, delay) => job.held && postTask(() => end(job), { delay });

// A repeating callback of the page's may move a target, which must then be watched for a frame.
let lastTick = -Infinity;
listen(carrier, "arm", () => now() - lastTick < 120 && signal("ticking"));

function trackCallbacks(schedule, cancels, jobs, { repeating = false, watch = null } = {}) {
  wrap(window, schedule, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return apply(native, self, args);
    const delay = typeof args[1] === "object" ? 0 : +args[1] || 0;
    const start = (parent) =>
      action ? begin(sourceText(callback), { delay, repeats: repeating ? 2 : 0, parent }) : BACKGROUND;
    let job = start();
    args[0] = function (...passed) {
      const current = job;
      if (delay <= 120) lastTick = now();
      if (repeating && current.held) jobs.set(id, (job = start(current)));
      else jobs.delete(id);
      enter(current);
      try {
        return apply(callback, this, passed);
      } finally {
        end(current);
      }
    };
    const id = apply(native, self, args);
    if (job.held) jobs.set(id, job);
    watch?.(job);
    return id;
  });
  after(window, cancels, (self, args) => {
    end(jobs.get(args[0]));
    jobs.delete(args[0]);
  });
}

const timers = sealed(new Map());
trackCallbacks("setTimeout", "clearTimeout", timers);
trackCallbacks("setInterval", "clearInterval", timers, { repeating: true });

// After an input, Chrome does not count itself idle until it has drawn a frame with time to spare.
const askForFrame = requestAnimationFrame.bind(window, () => {});
function leadToIdle(job) {
  if (!job.held) return;
  if (now() - job.began > LONGEST_TIMER) return end(job);
  askForFrame();
  postTask(() => leadToIdle(job), { delay: IDLE_RETRY });
}
trackCallbacks("requestIdleCallback", "cancelIdleCallback", sealed(new Map()), { watch: leadToIdle });
trackCallbacks("requestAnimationFrame", "cancelAnimationFrame", sealed(new Map()), {
  watch: (job) => endAfter(job, UNPAINTED_FRAME_WAIT),
});

function trackPromises(owner, names, keyOf = () => ({}), options = undefined) {
  for (const name of names.split(" ")) {
    wrap(owner, name, (native, self, args) => {
      const promise = apply(native, self, args);
      const job = begin(keyOf(self, args), options);
      // A request that may outlive its page is most often a report, whose answer nobody awaits.
      if (name === "fetch" && args[1]?.keepalive) endAfter(job, REPLY_WAIT / 2);
      const resume = () => (enter(job), end(job));
      return then(
        promise,
        (value) => (resume(), value),
        (error) => {
          resume();
          throw error;
        },
      );
    });
  }
}

const text = (value) => (typeof value === "string" ? value : "");
trackPromises(window, "fetch", (self, args) => text(args[0]) + text(args[1]?.body) || {});
trackPromises(Response.prototype, "json text blob arrayBuffer formData bytes");
trackPromises(Blob.prototype, "text arrayBuffer bytes");
trackPromises(window.SubtleCrypto?.prototype, "digest encrypt decrypt sign verify deriveBits deriveKey");
trackPromises(ReadableStreamDefaultReader.prototype, "read", (self) => self, { grace: STREAM_GRACE });

function trackUntil(feed, key, ...endings) {
  const job = begin(key);
  jobOfFeed.set(feed, job);
  for (let i = 0; job.held && i < endings.length; i++) {
    listen(feed, endings[i], () => end(job), { once: true });
  }
}

const addresses = sealed(new WeakMap());
const requestState = getter(XMLHttpRequest, "readyState");
after(XMLHttpRequest.prototype, "open", (request, args) => addresses.set(request, text(args[1])));
after(XMLHttpRequest.prototype, "send", (request, args) => {
  if (requestState(request) === 4) return;
  trackUntil(request, addresses.get(request) + text(args[0]), "loadend");
});
for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"]) {
  after(FileReader.prototype, name, (reader) => trackUntil(reader, {}, "loadend"));
}
after(IDBDatabase.prototype, "transaction", (database, args, transaction) =>
  trackUntil(transaction, {}, "complete", "abort"),
);

// A message that the action sent is given time for a reply, and for those right behind it.
function expectMessage(feed, wait, parent) {
  const job = begin(feed, { parent });
  if (!job.held) return;
  end(jobOfFeed.get(feed));
  jobOfFeed.set(feed, job);
  endAfter(job, wait);
  const follow = () => {
    if (job.held) expectMessage(feed, FOLLOW_UP_WAIT, job);
    end(job);
  };
  listen(feed, "message", follow, { once: true });
}
after(WebSocket.prototype, "send", (socket) => expectMessage(socket, REPLY_WAIT));
after(Worker.prototype, "postMessage", (worker) => expectMessage(worker, REPLY_WAIT));

window.EventSource = new Proxy(EventSource, {
  __proto__: null,
  construct(native, args, kind) {
    const source = construct(native, args, kind);
    expectMessage(source, REPLY_WAIT);
    return source;
  },
});

// A script that loads a picture outside the document is waiting for it.
const isConnected = getter(Node, "isConnected");
const imageSource = getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
after(imageSource, "set", (image) => {
  if (!action || isConnected(image)) return;
  trackUntil(image, {}, "load", "error");
  endAfter(jobOfFeed.get(image), REPLY_WAIT);
});
defineProperty(HTMLImageElement.prototype, "src", imageSource);

// Frameworks schedule their rendering through message ports.
after(MessagePort.prototype, "postMessage", (port) => {
  const job = begin(port);
  if (job.held || !lastPost.job.held) lastPost.job = job;
  endAfter(job, 0);
});

// Whatever opened a dialog, what follows it is caused by the answer.
for (const dialog of ["alert", "confirm", "prompt"]) {
  after(window, dialog, () => {
    if (!action) startAction(LOOP_GRACE);
    enter(action);
  });
}
