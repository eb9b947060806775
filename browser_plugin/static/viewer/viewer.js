// The live view: the picture, the tabs and the address bar.
import { GatedView } from "./gated.js";
import { takeKeys } from "./keys.js";
import { takePointer } from "./pointer.js";
import { drawPrompts } from "./prompt.js";

const touch = matchMedia("(pointer: coarse)");
const HINTS = {
  watching: "Watching never pauses the Bot.",
  mouse: "Your input goes to the page, and pasting works. Press Esc twice to move the keyboard back here.",
  touch: "One finger works the page. Two move and zoom the picture.",
};

const view = new GatedView(document.getElementById("viewer"), { draw, hear });
const { tabs, tab: tabTemplate, bar, address, zoom, keyboard, refusal, pane, picture, hint } = view.parts;
const canvas = picture.querySelector("canvas");
const keys = takeKeys(view);
const drawPrompt = drawPrompts(view, keys);
takePointer(view, canvas, keys);

const shownTab = (state) => state.tabs.find(({ id }) => id === state.tab);
const addressOf = (state) => shownTab(state)?.url.replace(/^about:blank$/, "") ?? "";

function drawTabs(state) {
  const rows = new Map([...tabs.children].map((row) => [row.dataset.tab, row]));
  for (const { id, title, url } of state.tabs) {
    const row = rows.get(id) ?? tabs.appendChild(tabTemplate.content.firstElementChild.cloneNode(true));
    const [show, close] = row.children;
    rows.delete(id);
    row.dataset.tab = id;
    Object.assign(show, { textContent: title || url, title: url, ariaLabel: `Tab: ${title || url}`, value: "show_tab" });
    Object.assign(close, { hidden: !view.driving, ariaLabel: `Close tab: ${title || url}`, value: "close_tab" });
    show.setAttribute("aria-current", id === state.tab);
  }
  rows.forEach((row) => row.remove());
}

function draw(state, before) {
  const { driving } = view;
  drawTabs(state);
  for (const button of [...bar.querySelectorAll("[value]"), keyboard]) button.disabled = !(driving && state.tab);
  Object.assign(address, { readOnly: !driving, placeholder: driving ? "Enter an address" : "No page is open" });
  if (!(driving && document.activeElement === address && "edited" in address.dataset)) address.value = addressOf(state);
  Object.assign(refusal, { hidden: !state.refusal || !!state.prompt, textContent: state.refusal ?? "" });
  hint.textContent = HINTS[!driving ? "watching" : touch.matches ? "touch" : "mouse"];
  if (!state.tab) picture.hidden = true;
  keys.enable(driving && !!state.tab);
  if (driving && before.gate !== "open") state.tab ? keys.focus() : address.focus();
  if (driving && state.tab && !before.tab) keys.focus();
  drawPrompt(state, before);
  if (!state.tab) return driving ? "Enter an address above to open a page." : `${view.dialog.dataset.bot} has no tab yet.`;
}

async function paint({ jpeg, socket }) {
  const image = await createImageBitmap(jpeg);
  if (socket !== view.socket) return;
  if (canvas.width !== image.width || canvas.height !== image.height) {
    Object.assign(canvas, { width: image.width, height: image.height });
    picture.style.setProperty("--width", image.width);
    picture.style.setProperty("--shape", image.width / image.height);
  }
  canvas.getContext("2d", { alpha: false }).drawImage(image, 0, 0);
  image.close();
  picture.hidden = false;
  // A hidden page gets no animation frames, so it asks for no more pictures.
  requestAnimationFrame(() => socket === view.socket && view.send({ type: "shown" }));
}

function mark({ x, y }) {
  const ring = Object.assign(document.createElement("span"), { className: "press" });
  Object.assign(ring.style, { left: `${x * 100}%`, top: `${y * 100}%` });
  picture.append(ring);
  setTimeout(() => ring.remove(), 1000);
}

let painting = Promise.resolve();
function hear(message) {
  if (message.type === "frame") painting = painting.then(() => paint(message)).catch(() => view.send({ type: "shown" }));
  else if (message.type === "press") mark(message);
  else if (message.type === "focus") keys.follow(message);
}

tabs.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button) view.send({ type: button.value, tab: button.parentElement.dataset.tab });
});
bar.addEventListener("click", ({ target }) => {
  const way = target.closest("button[value]")?.value;
  if (way) view.send({ type: way });
});
address.addEventListener("focus", () => address.select());
address.addEventListener("input", () => (address.dataset.edited = ""));
address.addEventListener("blur", () => delete address.dataset.edited);
bar.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!view.driving || !address.value.trim()) return;
  view.send({ type: "go", url: address.value.trim() });
  delete address.dataset.edited;
  keys.focus();
});
zoom.addEventListener("click", () => {
  const actual = pane.classList.toggle("actual");
  zoom.setAttribute("aria-pressed", actual);
  actual ? (pane.tabIndex = 0) : pane.removeAttribute("tabindex");
  pane.scrollLeft = (pane.scrollWidth - pane.clientWidth) / 2;
});

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-open-viewer]");
  if (opener) view.open(opener.dataset.openViewer === "drive");
});
