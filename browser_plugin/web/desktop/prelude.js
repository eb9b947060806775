// Runs in the Desktop frame, ahead of the container's own code.

// A sandboxed page may not touch storage, and Selkies' client cannot start without it.
for (const name of ["localStorage", "sessionStorage"]) {
  const items = new Map();
  const value = {
    getItem: (key) => items.get(String(key)) ?? null,
    setItem: (key, text) => void items.set(String(key), String(text)),
    removeItem: (key) => void items.delete(String(key)),
    clear: () => items.clear(),
    key: (index) => [...items.keys()][index] ?? null,
    get length() {
      return items.size;
    },
  };
  Object.defineProperty(window, name, { value });
}

// Selkies takes every key, so this is the keyboard's way out of the frame.
{
  let last;
  const leaveAtSecondEscape = ({ key, repeat }) => {
    const leaves = key === "Escape" && last === key && !repeat;
    last = leaves ? null : key;
    if (leaves) parent.postMessage("leave", "*");
  };
  addEventListener("keydown", leaveAtSecondEscape, true);
}

// Its sidebar talks to its core by origin, which a sandbox has not, so none of its controls work.
document.head.append(Object.assign(document.createElement("style"), { textContent: "#dashboard-root { display: none }" }));
