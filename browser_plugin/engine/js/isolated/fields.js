// Getting a field ready for input, and reading back what it took.
const PICKER_FORMATS = {
  date: "2027-01-31", time: "13:45", "datetime-local": "2027-01-31T13:45", month: "2027-01",
  week: "2027-W05", color: "#ff8800", range: "a number",
};
const PLAIN_KEYS = 8;
const invalid = (message) => new Refusal("invalid_value", message);
const listed = (labels) => shorten(labels.map((label) => JSON.stringify(label)).join(", "), 2000);

// The field being filled: its name may change with its value, so it is held and not resolved again.
let field = null;

function kindOf(element, role) {
  if (tagOf(element) === "select") return "select";
  if (TOGGLE_ROLES.has(role)) return "toggle";
  if (isInput(element) && PICKER_TYPES.has(element.type)) return "picker";
  return isTextField(element) ? "text" : null;
}

// A widget with a field's role may only wrap the real one.
const innerField = (element, role) =>
  (TEXT_ROLES.has(role) && !kindOf(element, role) && [...(rootOf(element) ?? element).querySelectorAll("input,textarea")].find(isTextField)) || element;

async function openField(target) {
  const widget = resolve(target);
  const element = innerField(widget, target.role);
  const kind = kindOf(element, target.role);
  if (!kind) {
    const tool = element.type === "file" ? "browser_upload" : "browser_click, then browser_press_key if need be";
    throw new Refusal("not_editable", `${target.ref} is a ${target.role} that holds no value to set. Use ${tool}.`);
  }
  if (isReadOnly(element)) throw new Refusal("read_only", `${target.ref} is read-only, and was left as it is.`);
  const point = await reach(target, { enabled: true, anywhere: element !== widget });
  field = { element, kind, ref: target.ref, role: target.role };
  const heard = kind === "text" && heardOnPath("keys", element);
  const wantsClick = kind === "text" && !isEditorField(element) && (listensTo("click", element) || target.role === "combobox" || element.isContentEditable);
  const before = readField();
  field.before = before.value;
  if (kind === "text" && !wantsClick) focusField();
  return { kind, point, heard, wantsClick, line: isInput(element), editor: isEditorField(element), ...before };
}

function guardField() {
  guard(field.element, field.ref);
}

// Puts the caret in the field, with its text selected.
function focusField() {
  const { element } = field;
  if (!isWithin(focusedElement(), element)) element.focus({ preventScroll: true });
  const focused = focusedElement();
  // Some widgets pass the focus on to a field of their own.
  if (focused && !isWithin(focused, element) && isTextField(focused)) field.element = focused;
  else if (!isWithin(focused, element)) throw new Refusal("not_editable", `${field.ref} does not take the focus, so nothing was typed.`);
  if (field.element.select) field.element.select();
  else getSelection().selectAllChildren(field.element);
  page.deferred = false;
  const typedInto = (acting.typing = field);
  field.element.addEventListener("input", () => (typedInto.tookInput = true), { once: true });
}

function readField({ element, kind, tookInput, showsPaste, strayed } = field) {
  if (kind === "toggle") return { value: checkedState(element), secret: false };
  if (kind === "select") return { value: [...element.selectedOptions].map(optionLabel).join(", "), secret: isSecretChoice(element) };
  // A page may draw the field anew as it is typed into.
  if (!element.isConnected && isTextField(focusedElement() ?? document.documentElement)) element = focusedElement();
  const focused = isWithin(focusedElement(), element);
  // An editor's hidden field takes its input and empties itself.
  const consumed = !!(tookInput || showsPaste?.()) && isEditorField(element);
  return { value: valueOf(element).toWellFormed(), secret: isSecret(element), focused, consumed, pasted: !!showsPaste, strayed: !!strayed };
}

// Reads the field back. `leave` first takes the focus out, as going on to the next field would,
// and `stay` then returns it, for a key that may follow. If the field holds what was wanted, the
// target in `open` is opened next, after the page has had its turn.
async function closeField(wanted, { leave, stay, open }) {
  const { element, kind, role } = field;
  acting.typing = null;
  const focused = !element.isConnected || isWithin(focusedElement(), element);
  if (leave && focused && kind === "text" && role !== "combobox" && element.select) {
    element.blur();
    if (stay && focusedElement() === document.body) element.focus({ preventScroll: true });
  }
  const read = { ...readField(), focused: kind === "text" ? focused : null };
  (acting.filled ??= new Map()).set(element, { ...field, value: read.value });
  if (open && read.value === wanted && !read.strayed) read.following = await pause().then(() => openField(open)).catch(refused);
  return read;
}

// The fields that the page has changed since they were read back.
function driftedFields() {
  const filled = [...(acting.filled?.values() ?? [])].filter(({ element }) => element.isConnected);
  return filled
    .map((one) => ({ ...readField(one), ref: one.ref, entered: one.value, before: one.before }))
    .filter(({ value, entered, consumed }) => value !== entered && !consumed);
}

// Lets a page that reacts to a key a moment later do so before the next one. Says whether the
// next key needs that too: not once several have changed nothing but the text.
async function afterKey(typed) {
  const { deferred } = page;
  page.deferred = false;
  if (deferred) await nextFrame().then(() => pause());
  return !!deferred && (typed.length < PLAIN_KEYS || field.element.value !== typed);
}

function announce(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

function findOption(select, wanted) {
  const options = [...select.options].filter((option) => !option.hidden);
  const choices = () => `The choices are ${listed(options.map(optionLabel))}.`;
  const label = squash(wanted);
  let found = options.filter((option) => optionLabel(option) === label || option.value === wanted);
  const [, by, exact] = wanted.match(/^(label|value)=(.*)$/s) ?? [];
  if (!found.length && by) found = options.filter((option) => (by === "label" ? optionLabel(option) : option.value) === exact);
  if (!found.length) found = options.filter((option) => optionLabel(option).toLowerCase() === label.toLowerCase());
  if (!found.length) throw invalid(`${field.ref} has no option ${JSON.stringify(wanted)}. ${choices()}`);
  if (found.some((option) => option.value !== found[0].value)) {
    const pairs = found.map((option) => `${JSON.stringify(optionLabel(option))} (value ${JSON.stringify(option.value)})`);
    throw invalid(`${JSON.stringify(wanted)} could mean ${pairs.join(" or ")}. Say which, as "label=${wanted}" or "value=${wanted}". ${choices()}`);
  }
  if (found[0].matches(":disabled")) throw invalid(`The option ${JSON.stringify(wanted)} is disabled. ${choices()}`);
  return found[0];
}

// Chrome draws the popups of selects and pickers outside the page, where no input can be sent.
function choose(values) {
  const { element } = field;
  if (values.length !== 1 && !element.multiple) throw invalid(`${field.ref} takes exactly one option.`);
  const chosen = values.map((value) => findOption(element, value));
  element.focus({ preventScroll: true });
  const changes = [...element.options].some((option) => option.selected !== chosen.includes(option));
  if (!element.multiple) chosen[0].selected = true;
  else for (const option of element.options) option.selected = chosen.includes(option);
  const meant = readField().value;
  if (changes) announce(element);
  return meant;
}

function pick(value) {
  const { element } = field;
  const trial = element.cloneNode();
  trial.value = value;
  const wellFormed = { range: value !== "" && isFinite(value), color: /^#[0-9a-f]{6}$/i.test(value) }[element.type];
  if (!(wellFormed ?? (trial.value !== "" || value === ""))) {
    throw invalid(`${field.ref} takes a value like ${PICKER_FORMATS[element.type]}, and was left as it is.`);
  }
  element.focus({ preventScroll: true });
  element.value = value;
  announce(element);
}

function refuseUnchecking() {
  const { element } = field;
  const group = element.name
    ? [...element.getRootNode().querySelectorAll("input[type=radio]")].filter((one) => one.name === element.name && one.form === element.form)
    : [...(element.closest("[role=radiogroup],[role=menu]")?.querySelectorAll("[role$=radio]") ?? [element])];
  throw invalid(`A radio button cannot be unchecked: check another of ${listed(group.map((one) => nameOf(one, "radio")))}.`);
}

let fileInput = null;

function findFileInput(target) {
  const inputs = target ? [resolve(target)] : lastRoots.flatMap((root) => [...root.querySelectorAll("input:enabled")]);
  const found = inputs.filter((input) => input.type === "file");
  if (found.length > 1) throw new Refusal("invalid_arguments", "The page has several file inputs. Give the ref of one.");
  if (target && isDisabled(inputs[0])) throw disabled(target.ref);
  return !!(fileInput = found[0]);
}

// Until the action ends, no form is submitted by a click that was only meant to open a chooser.
function holdSubmits(target) {
  const action = acting;
  const hold = (event) => acting === action && !action.over && swallow(event);
  resolve(target).getRootNode().addEventListener("submit", hold, { capture: true, once: true });
  navigation.addEventListener("navigate", hold, { once: true });
}
