// Roles and states of controls, in the words of ARIA.
const NAMED_BY_CONTENT = words(
  "button link checkbox radio switch tab option treeitem menuitem menuitemcheckbox menuitemradio",
);
const TEXT_ROLES = words("textbox searchbox spinbutton combobox");
const CONTROL_ROLES = new Set([...NAMED_BY_CONTENT, ...TEXT_ROLES, "slider", "listbox"]);
const TOGGLE_ROLES = words("checkbox radio switch menuitemcheckbox menuitemradio");
const TEXT_TYPES = words("text search email url tel password number");
const PICKER_TYPES = words("date time datetime-local month week color range");
const INPUT_ROLES = {
  button: "button", submit: "button", reset: "button", image: "button", file: "button",
  checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton", search: "searchbox",
  date: "date", time: "time", "datetime-local": "datetime", month: "datetime", week: "datetime",
  color: "color",
};

const isInput = (element) => element instanceof HTMLInputElement;
const isTextField = (element) =>
  isInput(element) ? TEXT_TYPES.has(element.type) : tagOf(element) === "textarea" || element.isContentEditable === true;
const isEditingHost = (element) => element.isContentEditable === true && (element === document.body || !element.parentElement?.isContentEditable);

const clipsAll = (box) => !!box && box.clientHeight === 0 && getComputedStyle(box).overflowY !== "visible";

// Code editors and terminals draw their own text, and take keys through a field that is not seen.
const isEditorField = (element) =>
  tagOf(element) === "textarea" && listensTo("keys", element) && isRendered(element, { visibilityProperty: true }) &&
  (getComputedStyle(element).opacity === "0" || clipsAll(element.parentElement));

function nativeRole(element, tag) {
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : null;
    case "button":
    case "summary":
      return "button";
    case "input":
      return element.list && TEXT_TYPES.has(element.type) ? "combobox" : (INPUT_ROLES[element.type] ?? "textbox");
    case "select":
      return element.multiple || element.size > 1 ? "listbox" : "combobox";
    case "textarea":
      return "textbox";
    case "video":
    case "audio":
    case "canvas":
      return tag;
    case "body":
      return isEditingHost(element) ? "textbox" : null;
  }
  return null;
}

function controlRole(element, tag, names = attributeNames(element)) {
  if (names.includes("role")) {
    const role = attribute(element, "role").toLowerCase().split(" ").find((one) => CONTROL_ROLES.has(one));
    if (role) return role;
  }
  return nativeRole(element, tag) ?? (names.includes("contenteditable") && isEditingHost(element) ? "textbox" : null);
}

function valueOf(element) {
  if (typeof element.value === "string") return element.value;
  if (!element.isContentEditable) return squash(element.innerText ?? "");
  const isLine = (node) => node.nodeType === 1 && node.matches("div,p");
  const nodes = [...element.childNodes].filter((node) => node.nodeType === 3 || (node.nodeType === 1 && isRendered(node)));
  const text = (node) => (node.innerText ?? node.data ?? "").replace(/\n$/, "").replaceAll("\u00a0", " ");
  // `innerText` would count an empty line twice, and put one between paragraphs.
  const lines = nodes.filter((node) => isLine(node) || /\S/.test(node.textContent));
  return lines.some(isLine) && lines.slice(1).every(isLine) ? lines.map(text).join("\n") : text(element);
}

const isDisabled = (element) =>
  matches(element, ":disabled") || !!closest(element, (node) => matches(node, "[aria-disabled=true],[inert]"));
const isReadOnly = (element) => element.readOnly === true || attribute(element, "aria-readonly") === "true";

function checkedState(element) {
  if (isInput(element)) return element.indeterminate ? "mixed" : String(element.checked);
  return attribute(element, "aria-checked") ?? attribute(element, "aria-pressed") ?? "false";
}

// Python escapes text that imitates a control; a closing quote must not complete such text.
const quote = (text) => JSON.stringify(text.toWellFormed()).replace(/(\[.*) "$/, '$1\\u0020"').replaceAll(" ", SPACE);
const optionLabel = (option) => squash(option.label);

const MOST_OPTIONS = 300;

function optionsState(options) {
  const shown = [...options].filter((option) => !option.hidden);
  const labels = shown.slice(0, MOST_OPTIONS).map((option) => (optionLabel(option) || option.value) + (option.disabled ? " (disabled)" : ""));
  if (shown.length > MOST_OPTIONS) labels.push(`(${shown.length - MOST_OPTIONS} more)`);
  return ` options=${quote(labels.join(" | "))}`;
}

function selectStates(select) {
  const chosen = [...select.selectedOptions].map(optionLabel).join(", ");
  const value = isSecretChoice(select) ? (select.value ? " filled" : "") : ` value=${quote(chosen)}`;
  return value + (select.multiple ? " multiple" : "") + optionsState(select.options);
}

function fieldStates(element, name) {
  const value = valueOf(element);
  let states = "";
  if (isSecret(element, name)) states = value ? " filled" : "";
  else if (value) states = ` value=${quote(value)}`;
  const placeholder = squash(attribute(element, "placeholder") ?? "");
  if (!value && placeholder && placeholder !== name) states += ` placeholder=${quote(placeholder)}`;
  if (element.list) states += optionsState(element.list.options);
  return states + (isReadOnly(element) ? " readonly" : "");
}

function valueStates(element, tag, role, name) {
  if (tag === "select") return selectStates(element);
  if (TOGGLE_ROLES.has(role)) return { true: " checked", mixed: " mixed" }[checkedState(element)] ?? "";
  if (tag === "input" && element.type === "file") {
    const files = [...element.files].map((file) => file.name).join(", ");
    return ` file${element.multiple ? " multiple" : ""}${files && ` value=${quote(files)}`}`;
  }
  if (isTextField(element) || (tag === "input" && PICKER_TYPES.has(element.type))) {
    const range = element.type === "range" ? ` min=${+element.min || 0} max=${+(element.max || 100)}` : "";
    return fieldStates(element, name) + range;
  }
  const value = attribute(element, "aria-valuetext") ?? attribute(element, "aria-valuenow");
  return value ? ` value=${quote(value)}` : "";
}

const ARIA_STATES = {
  "aria-expanded": { true: " expanded", false: " collapsed" },
  "aria-pressed": { true: " pressed" },
  "aria-selected": { true: " selected" },
  "aria-current": { true: " current", page: " current", step: " current" },
  "aria-invalid": { true: " invalid" },
  "aria-required": { true: " required" },
};

function statesOf(element, tag, role, name, names, disabled) {
  let states = "";
  if (role !== "link") {
    states = valueStates(element, tag, role, name);
    if (tag === "summary") states += element.parentNode.open ? " expanded" : " collapsed";
    if (element === walk.active) states += " active";
    if (element.required) states += " required";
    if (element.validationMessage && matches(element, ":user-invalid")) {
      states += secretFields.has(element) ? " invalid" : ` invalid=${quote(element.validationMessage)}`;
    }
    disabled ||= matches(element, ":disabled");
  }
  for (const one of names) {
    const state = one.startsWith("aria-") && ARIA_STATES[one]?.[attribute(element, one)];
    if (typeof state === "string" && !states.includes(state)) states += state;
  }
  return disabled ? states + " disabled" : states;
}
