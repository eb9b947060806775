// The Desktop view: the container's own viewer, in a frame that has no access to this page.
import { GatedView } from "./gated.js";

const view = new GatedView(document.getElementById("desktop"), { draw });
const names = new Intl.ListFormat("en");
const MOST_NAMED = 20;
let frame;

function mount(address) {
  frame?.remove();
  frame = address && Object.assign(document.createElement("iframe"), { title: "The container’s desktop", sandbox: "allow-scripts", src: address });
  if (frame) view.parts.window.prepend(frame);
}

function draw(state, before) {
  const { others, hint } = view.parts;
  if (state.frame !== before.frame) mount(state.frame);
  if (frame) frame.inert = !view.driving;
  if (view.driving && before.gate !== "open") frame?.focus();
  const unnamed = state.others.length - MOST_NAMED;
  const listed = [...state.others.slice(0, MOST_NAMED), ...(unnamed > 0 ? [`${unnamed} more`] : [])];
  others.hidden = !state.others.length;
  others.textContent = `This window also holds the tabs of ${names.format(listed)}. Only ${view.dialog.dataset.bot} is paused while you drive; the rest must look again before they act.`;
  if (!window.isSecureContext) return "The Desktop view needs HTTPS or localhost. Use Open instead.";
  hint.textContent = view.driving
    ? "Your input goes to the whole window. Press Esc twice to move the keyboard back here. To paste, use Open."
    : "The whole window of the container’s Chrome. Watching never pauses the Bot.";
  if (!frame) return "Starting the container’s viewer…";
}

addEventListener("message", ({ source }) => view.driving && source === frame?.contentWindow && view.parts.gate.focus());
document.addEventListener("click", ({ target }) => target.closest("[data-open-desktop]") && view.open());
