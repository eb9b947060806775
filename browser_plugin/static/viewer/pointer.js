// The mouse, the wheel and one finger, as fractions of the picture.
import { modifiers } from "./keys.js";

const BUTTONS = { 0: "left", 2: "right" };
const DOUBLE_CLICK = { ms: 500, pixels: 6 };
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export function takePointer(view, canvas, keys) {
  let last = { count: 1, timeStamp: -Infinity };

  function place({ clientX, clientY }) {
    const box = canvas.getBoundingClientRect();
    return { x: clamp((clientX - box.left) / box.width, 0, 1), y: clamp((clientY - box.top) / box.height, 0, 1) };
  }

  // Pointer events do not count clicks.
  function count({ clientX, clientY, timeStamp }) {
    const near = Math.hypot(clientX - last.clientX, clientY - last.clientY) < DOUBLE_CLICK.pixels;
    const again = near && timeStamp - last.timeStamp < DOUBLE_CLICK.ms;
    last = { clientX, clientY, timeStamp, count: again ? (last.count % 3) + 1 : 1 };
  }

  function report(action, event) {
    if (event.pointerType === "touch") return event.isPrimary && view.send({ type: "touch", action, ...place(event) });
    if (action === "cancel") return view.send({ type: "lift" });
    const button = action === "move" ? "left" : BUTTONS[event.button];
    if (button) view.send({ type: "mouse", action, button, count: last.count, modifiers: modifiers(event), ...place(event) });
  }

  const on = (type, listener) => canvas.addEventListener(type, (event) => view.driving && listener(event), { passive: false });

  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    count(event);
    if (event.pointerType !== "touch") keys.focus(event);
    report("down", event);
  });
  for (const action of ["move", "up", "cancel"]) on(`pointer${action}`, (event) => report(action, event));
  for (const type of ["mousedown", "contextmenu"]) on(type, (event) => event.preventDefault());
  on("wheel", (event) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    const unit = [1, 40, canvas.height][event.deltaMode];
    const [dx, dy] = [event.deltaX, event.deltaY].map((delta) => clamp(delta * unit, -1e5, 1e5));
    view.send({ type: "wheel", dx, dy, ...place(event) });
  });
}
