const tray = document.getElementById("toasts");

function show(note) {
  // Shown anew each time, so that it lies above a dialog that has opened since.
  tray.togglePopover(false);
  tray.togglePopover(true);
  setTimeout(() => note.remove(), note.matches(".error") ? 10000 : 4000);
}

export function toast(text, tone = "") {
  const note = Object.assign(document.createElement("p"), { className: `toast ${tone}`, textContent: text });
  tray.append(note);
  show(note);
}

tray.togglePopover(true);
[...tray.children].forEach(show);
