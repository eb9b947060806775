// The keyboard. An unseen field has the focus, since only a field gets pastes, IME and a phone's keys.
const [ALT, CONTROL, META, SHIFT] = [1, 2, 4, 8];
// A phone's Backspace sends no key, and in an empty field nothing at all.
const PADDING = " ";
const MAC = /Mac|iP/.test(navigator.platform);
const touch = matchMedia("(pointer: coarse)");

export const modifiers = (event) => event.altKey * ALT + event.ctrlKey * CONTROL + event.metaKey * META + event.shiftKey * SHIFT;

const isPaste = ({ key, code, ctrlKey, metaKey, shiftKey }) =>
  ((ctrlKey || metaKey) && (key.toLowerCase() === "v" || code === "KeyV")) || (shiftKey && key === "Insert");
const isForInputMethod = (event) => event.isComposing || event.keyCode === 229 || ["Dead", "Unidentified", ""].includes(event.key ?? "");
// AltGr, and Option on a Mac, make characters and not chords.
const makesCharacter = (event) =>
  [...event.key].length === 1 && (event.getModifierState("AltGraph") || (MAC && event.altKey && !event.metaKey));

export function takeKeys(view) {
  const { keys: field, keyboard, gate, window: frame } = view.parts;
  let lastKey;

  const on = (type, listener) => field.addEventListener(type, listener);
  const reset = () => (field.value = PADDING);
  const press = (key) => ["down", "up"].forEach((action) => view.send({ type: "key", action, key }));

  function report(action, event) {
    const held = makesCharacter(event) ? 0 : modifiers(event);
    view.send({ type: "key", action, key: event.key, code: event.code, modifiers: held });
  }

  on("keydown", (event) => {
    if (isForInputMethod(event) || isPaste(event)) return;
    event.preventDefault();
    // Tab belongs to the page, so this is the keyboard's way out.
    const leaves = event.key === "Escape" && lastKey === "Escape" && !event.repeat;
    lastKey = leaves ? null : event.key;
    leaves ? gate.focus() : report("down", event);
  });
  on("keyup", (event) => {
    // A Mac reports no key as released while Command is down.
    if (event.key === "Meta") view.send({ type: "lift" });
    else if (!isForInputMethod(event)) report("up", event);
  });
  on("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain");
    if (text) view.send({ type: "text", text: text.toWellFormed() });
  });
  on("compositionupdate", ({ data }) => view.send({ type: "compose", text: data }));
  on("compositionend", ({ data }) => {
    view.send({ type: "text", text: data });
    reset();
  });
  on("input", ({ isComposing, inputType, data }) => {
    if (isComposing || inputType?.includes("Composition")) return;
    if (inputType?.startsWith("delete")) press("Backspace");
    else if (data ?? field.value.trim()) view.send({ type: "text", text: data ?? field.value.trim() });
    reset();
  });
  on("focus", reset);
  on("blur", () => view.driving && !field.disabled && view.send({ type: "lift" }));

  const raise = () => field.focus({ preventScroll: true });
  keyboard.addEventListener("mousedown", (event) => event.preventDefault());
  keyboard.addEventListener("click", () => (field.blur(), raise()));

  return {
    enable(enabled) {
      field.disabled = !enabled;
    },
    // On a phone this would raise the keyboard over a page that may not need it.
    focus(at) {
      if (touch.matches && !at) return;
      lastKey = null;
      // An input method shows its candidates beside the field.
      const box = frame.getBoundingClientRect();
      if (at) Object.assign(field.style, { left: `${at.clientX - box.left}px`, top: `${at.clientY - box.top}px` });
      raise();
    },
    follow({ editable, secret }) {
      if (!touch.matches) return;
      // A phone's keyboard learns what is typed into any other kind of field.
      field.type = secret ? "password" : "text";
      editable ? raise() : field.blur();
    },
  };
}
