// A paste of many lines, with the events of a real one. The clipboard may be the Human's, and
// Chrome's insertion of text lays the page out after each line: 10,000 take minutes.

// The field of several lines that has the caret, if this document has it.
function focusedProse() {
  const element = document.hasFocus() && focusedElement();
  return element && !isInput(element) && matches(element, ":read-write") ? element : null;
}

// As markup, Chrome inserts it in one step, which keeps to `maxlength` and can be undone.
function asMarkup(element, text) {
  const lines = document.createElement("span");
  lines.style.whiteSpace = "pre-wrap";
  const rich = element.isContentEditable;
  // `innerText` makes a <br> of each line break, which a page keeps when it strips styles.
  lines[rich && getComputedStyle(element).whiteSpaceCollapse === "collapse" ? "innerText" : "textContent"] = text;
  // A line break at the very end is not drawn.
  if (rich && text.endsWith("\n") && !textAfterCaret(element)) lines.append(document.createElement("br"));
  return rich ? lines.outerHTML : lines.innerHTML;
}

function textAfterCaret(element) {
  const rest = element.getRootNode().getSelection().getRangeAt(0).cloneRange();
  rest.collapse();
  rest.setEnd(element, element.childNodes.length);
  return rest.toString().trim();
}

// An editor cancels a paste that it takes, and so does one that forbids it. Gives a test of whether
// it has come to show the text's first or last line: it may draw only those that are in view.
function watchEditor(element, text) {
  const editor = closest(composedParent(element), (box) => box.clientHeight > 0);
  const unspaced = (string) => string.replace(/\s/g, "");
  const shown = () => unspaced(editor?.textContent ?? "");
  const [before, lines] = [shown(), text.trim().split("\n")];
  const ends = [lines[0], lines.at(-1)].map((line) => unspaced(line).slice(0, 40));
  return () => {
    const now = shown();
    return now !== before && ends.some((end) => now.includes(end));
  };
}

function paste(text) {
  const element = focusedProse();
  if (!element) return;
  if (acting.typing && isEditorField(element)) acting.typing.showsPaste = watchEditor(element, text);
  const data = new DataTransfer();
  data.setData("text/plain", text);
  const spreads = { bubbles: true, composed: true, cancelable: true };
  const input = { ...spreads, inputType: "insertFromPaste", ...(element.isContentEditable ? { dataTransfer: data } : { data: text }) };
  const leftToChrome =
    element.dispatchEvent(new ClipboardEvent("paste", { ...spreads, clipboardData: data })) &&
    element.dispatchEvent(new InputEvent("beforeinput", input));
  // An editor may move the focus to a hidden element, to catch the paste there.
  const catcher = leftToChrome && focusedProse();
  if (!catcher) return;
  const atEnd = tagOf(catcher) === "textarea" && catcher.selectionEnd === catcher.value.length;
  document.execCommand("insertHTML", false, asMarkup(catcher, text));
  // Chrome leaves the caret before a final line break.
  if (atEnd) catcher.selectionStart = catcher.value.length;
}
