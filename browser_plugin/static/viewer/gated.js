// What the live view and the Desktop view share: the socket, the gate, and who is driving.
import { toast } from "../botharness/toast.js";

const ENDINGS = {
  4401: "You are signed out. Reload the page to sign in.",
  4403: "This Bot’s Browser Access is off.",
  4404: "This Bot has been deleted.",
  4409: "This Bot has left this browser.",
  4410: "The browser has stopped. Its sign-ins are kept.",
};
const LOST = "The connection to the Host was lost. A paused Bot stays paused.";
const STOPPED = "The browser is not running. Enable Human interaction to start it and sign in ahead of time.";
const CLOSED = { gate: "closed", browser: {}, tabs: [], others: [] };

function whoDrives({ gate, driver, paused, browser }, human) {
  if (!browser.state) return ["Not connected", ""];
  if (gate === "open") return ["You are driving · Bot paused", "accent"];
  if (gate === "opening") return [browser.state === "running" ? "Pausing the Bot…" : "Starting the browser…", "warn"];
  if (driver) return [driver === human ? "You are driving elsewhere" : `${driver} is driving`, "accent"];
  if (paused) return ["Paused · read-only", "warn"];
  return browser.state === "running" ? ["Bot is driving · read-only", "ok"] : ["Nobody is driving", ""];
}

function whyNoBrowser({ state, reason }) {
  if (state === "running") return "";
  return reason || (state === "stopped" ? STOPPED : state ? "Getting the browser ready…" : "Connecting…");
}

export class GatedView {
  state = CLOSED;

  // `draw(state, before)` draws the rest, and returns the reason if there is nothing to show.
  constructor(dialog, { draw, hear = () => {} }) {
    Object.assign(this, { dialog, draw, hear });
    this.parts = Object.fromEntries([...dialog.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
    const { gate, again, help } = this.parts;
    gate.addEventListener("click", () => this.send({ type: this.driving ? "release" : "drive" }));
    again.addEventListener("click", () => this.connect());
    help.addEventListener("click", ({ target }) => target.value && this.answerCard(target.value));
    dialog.addEventListener("close", () => dialog.open || this.disconnect());
  }

  get driving() {
    return this.state.gate === "open";
  }

  open(drive) {
    this.dialog.showModal();
    this.connect(drive);
  }

  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  connect(drive) {
    this.disconnect();
    const { id, dataset } = this.dialog;
    const socket = (this.socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/${id}/${dataset.bot}/`));
    socket.onopen = () => drive && this.send({ type: "drive" });
    socket.onclose = ({ code }) => this.disconnect(ENDINGS[code] ?? LOST);
    socket.onmessage = ({ data }) => {
      const message = typeof data === "string" ? JSON.parse(data) : { type: "frame", jpeg: data, socket };
      if (message.type === "state") this.show(message);
      else if (message.type === "notice") toast(message.text, "error");
      else this.hear(message);
    };
  }

  disconnect(ending = "") {
    if (this.socket) Object.assign(this.socket, { onclose: null, onmessage: null }).close();
    this.socket = null;
    this.show({ ...CLOSED, ending });
  }

  async answerCard(decision) {
    const address = this.parts.help.dataset.action.replace("/0/", `/${this.state.help.card}/`);
    await htmx.ajax("post", address, { source: this.parts.help, swap: "none", values: { decision } });
  }

  show(state) {
    const { who, gate, resume, help, reason, blank, why, again } = this.parts;
    const before = this.state;
    const hadFocus = this.dialog.contains(document.activeElement);
    this.state = state;
    const [words, tone] = whoDrives(state, this.dialog.dataset.human);
    Object.assign(who, { textContent: words, className: `badge ${tone}` });
    const taken = state.driver && state.driver !== this.dialog.dataset.human;
    gate.textContent = `${this.driving ? "Disable" : "Enable"} Human interaction`;
    gate.classList.toggle("primary", state.gate === "closed" && !state.help);
    gate.setAttribute("aria-disabled", !!(taken || state.gate === "opening" || !state.browser.state));
    resume.hidden = !state.paused;
    resume.classList.toggle("primary", this.driving && !state.help);
    help.hidden = !state.help;
    reason.textContent = state.help?.reason ?? "";
    this.dialog.classList.toggle("driving", this.driving);
    const missing = this.draw(state, before);
    why.textContent = state.ending || state.problem || whyNoBrowser(state.browser) || missing || "";
    blank.hidden = !why.textContent;
    again.hidden = !state.ending;
    const focused = document.activeElement;
    if (hadFocus && (!this.dialog.contains(focused) || focused.disabled || !focused.checkVisibility())) gate.focus();
  }
}
