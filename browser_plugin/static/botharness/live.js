// Turns the Host's announcements into `changed:TOPIC` events on the body, which parts redraw on.
const TOPICS = ["dm", "entry", "audit", "bots", "settings"];
const SIGNED_OUT = 4401;
const QUIET_MS = 250;

const banner = document.getElementById("offline");
const due = new Set();
let socket, retry, quiet;

function flush() {
  if (quiet) return;
  // A hidden page still follows the Bot list, which feeds its title and notifications.
  const topics = [...due].filter((topic) => !document.hidden || topic === "bots");
  if (!topics.length) return;
  for (const topic of topics) {
    due.delete(topic);
    htmx.trigger(document.body, `changed:${topic}`);
  }
  quiet = setTimeout(() => {
    quiet = null;
    flush();
  }, QUIET_MS);
}

function hear({ bot, topics }) {
  const ours = !bot || bot === document.body.dataset.bot;
  for (const topic of topics) if (ours || topic === "bots") due.add(topic);
  // The entry shows audit rows and settings too.
  if (due.has("audit") || due.has("settings")) due.add("entry");
  flush();
}

function connect() {
  clearTimeout(retry);
  if (socket?.readyState <= WebSocket.OPEN) return;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/changes/`);
  socket.onmessage = ({ data }) => hear(JSON.parse(data));
  socket.onopen = () => {
    banner.hidden = true;
    // Anything may have changed between the drawing of the page and now.
    hear({ topics: TOPICS });
  };
  socket.onclose = ({ code }) => {
    // If the sign-in has ended, any request leads to the sign-in page.
    if (code === SIGNED_OUT) hear({ topics: ["bots"] });
    retry = setTimeout(() => {
      banner.hidden = false;
      // Pages may still be served while announcements are down, as when Redis is.
      hear({ topics: TOPICS });
      connect();
    }, 1500);
  };
}

if ("live" in document.body.dataset) {
  connect();
  banner.querySelector("[data-reconnect]").addEventListener("click", connect);
  document.addEventListener("visibilitychange", flush);
}

// A part whose Bot or role is gone is explained by the whole page.
document.addEventListener("htmx:responseError", ({ detail: { elt, xhr } }) => {
  if (elt.matches("[data-background]") && [403, 404].includes(xhr.status)) location.reload();
});
