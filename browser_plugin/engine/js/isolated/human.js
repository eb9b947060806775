// While a Human drives the live view: what Chrome would open outside the picture is asked of them.
const humanOperations = (() => {
  const PICKED = words("date datetime-local month week time color");
  const UNTYPED = words("button checkbox color file image radio range reset submit");
  const MOST_OPTIONS = 5000;
  let visit = null;

  const label = (text) => shorten(squash(text), 200).toWellFormed();
  const isDropDown = (element) =>
    element instanceof HTMLSelectElement &&
    !element.multiple &&
    element.size <= 1 &&
    getComputedStyle(element).appearance !== "base-select";
  const hasPicker = (element) => element instanceof HTMLInputElement && PICKED.has(element.type) && !element.readOnly;

  function wish(value) {
    visit.wishes.push(value);
    visit.onWish?.();
  }

  function describe(element) {
    if (hasPicker(element)) {
      const { type: input, value, min, max, step } = element;
      return { type: "picker", input, value, min: label(min), max: label(max), step: label(step) };
    }
    visit.options = [...element.options].filter((option) => getComputedStyle(option).display !== "none").slice(0, MOST_OPTIONS);
    const options = visit.options.map((option) => ({
      label: label(option.label),
      group: label(option.closest("optgroup")?.label ?? ""),
      disabled: matches(option, ":disabled"),
      selected: option.selected,
    }));
    return { type: "select", options };
  }

  function open(event, element) {
    if (matches(element, ":disabled")) return;
    event.preventDefault();
    element.focus({ preventScroll: true });
    visit.element = element;
    wish({ ...describe(element), text: label(nameOf(element, "combobox")) });
  }

  function reportFocus() {
    const element = focusedElement();
    const input = element instanceof HTMLInputElement;
    const typed = input ? !UNTYPED.has(element.type) && !PICKED.has(element.type) : element instanceof HTMLTextAreaElement;
    if (visit) wish({ type: "focus", editable: typed || !!element?.isContentEditable, secret: input && typed && isSecret(element) });
  }

  const listeners = {
    mousedown(event) {
      const element = elementAt(event.clientX, event.clientY);
      if (event.button === 0 && isDropDown(element)) open(event, element);
    },
    click(event) {
      const element = elementAt(event.clientX, event.clientY);
      const control = closest(element, (node) => node instanceof HTMLLabelElement)?.control;
      const picked = hasPicker(element) ? element : control?.type === "color" && control;
      if (picked) return open(event, picked);
      // Such a tab would have no opener, so it would not be the Bot's, and nobody could see it.
      const aside = event.ctrlKey || event.metaKey || event.shiftKey;
      if (aside && closest(element, (node) => matches(node, ":any-link"))) event.preventDefault();
      pause().then(reportFocus);
    },
    keydown(event) {
      const element = focusedElement();
      const opens = event.key === " " || (event.altKey && event.key.startsWith("Arrow"));
      const enters = event.key === "Enter" && (isDropDown(element) || element?.type === "color");
      if ((opens || enters) && (isDropDown(element) || hasPicker(element))) open(event, element);
    },
    // The page's own menu still opens; Chrome's does not.
    contextmenu: (event) => event.preventDefault(),
  };

  function humanLeaves() {
    const ended = visit;
    visit = null;
    ended?.stop.abort();
    ended?.onWish?.();
  }

  function humanArrives() {
    humanLeaves();
    visit = { stop: new AbortController(), wishes: [] };
    for (const [type, listener] of Object.entries(listeners)) {
      addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, signal: visit.stop.signal });
    }
  }

  async function nextHumanWish() {
    const ours = visit;
    if (ours && !ours.wishes.length) await new Promise((done) => (ours.onWish = done));
    return ours?.wishes.shift() ?? null;
  }

  function answerPicker(value) {
    const element = visit?.element;
    if (!element?.isConnected) throw new Refusal("stale_ref", "That field has left the page. Open it again.");
    const before = [element.value, element.selectedIndex];
    const option = isDropDown(element) && visit.options[Number(value)];
    if (option && !matches(option, ":disabled")) option.selected = true;
    else if (hasPicker(element)) element.value = value;
    if (element.value !== before[0] || element.selectedIndex !== before[1]) announce(element);
  }

  return { humanArrives, humanLeaves, nextHumanWish, answerPicker };
})();
