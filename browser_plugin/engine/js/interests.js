// The events whose listeners matter, by what a listener says about its element.
const INTERESTS = { __proto__: null };
for (const [interest, types] of Object.entries({
  click: "click dblclick mousedown mouseup pointerdown pointerup contextmenu",
  hover: "mouseenter mouseover pointerenter",
  wheel: "wheel mousewheel",
  drop: "drop dragover",
  keys: "keydown keypress keyup beforeinput input textInput",
})) {
  for (const type of types.split(" ")) INTERESTS[type] = interest;
}
