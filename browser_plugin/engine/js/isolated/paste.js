// A paste of many lines, with the events of a real one. The clipboard may be the Human's, and
// Chrome's own insertion lays the page out after each line: 10,000 take minutes.
function pasteIntoArea(area, text) {
  const { selectionStart, selectionEnd, maxLength, value } = area;
  const room = maxLength < 0 ? Infinity : Math.max(0, maxLength - value.length + selectionEnd - selectionStart);
  area.setRangeText(text.slice(0, room), selectionStart, selectionEnd, "end");
}

function pasteIntoRichText(element, text) {
  const selection = element.getRootNode().getSelection();
  if (!selection.isCollapsed) document.execCommand("delete");
  const lines = document.createElement("span");
  lines.style.whiteSpace = "pre-wrap";
  lines.textContent = text;
  selection.getRangeAt(0).insertNode(lines);
  selection.collapse(lines.firstChild, text.length);
  // A line break at the very end is not drawn.
  if (text.endsWith("\n") && !lines.nextSibling) lines.after(document.createElement("br"));
}

function focusedProse() {
  const element = document.hasFocus() && focusedElement();
  return element && !isInput(element) && matches(element, ":read-write") && element;
}

// Says whether the caret is in this document, in a field of several lines.
function paste(text) {
  const element = focusedProse();
  if (!element) return false;
  const data = new DataTransfer();
  data.setData("text/plain", text);
  const plain = tagOf(element) === "textarea";
  const spreads = { bubbles: true, composed: true };
  const input = { ...spreads, inputType: "insertFromPaste", ...(plain ? { data: text } : { dataTransfer: data }) };
  const leftToChrome =
    element.dispatchEvent(new ClipboardEvent("paste", { ...spreads, cancelable: true, clipboardData: data })) &&
    element.dispatchEvent(new InputEvent("beforeinput", { ...input, cancelable: true }));
  if (acting.typing) acting.typing.tookInput = true;
  // An editor may move the focus to a hidden element, to catch the paste there.
  const catcher = leftToChrome && focusedProse();
  if (!catcher) return true;
  (tagOf(catcher) === "textarea" ? pasteIntoArea : pasteIntoRichText)(catcher, text);
  catcher.dispatchEvent(new InputEvent("input", input));
  if (plain) catcher.dispatchEvent(new Event("change", { bubbles: true }));
  return true;
}
