// A paste of many lines, with the events of a real one. The clipboard may be the Human's, and
// Chrome's own insertion lays the page out after each line: 10,000 take minutes.

// The field of several lines that has the caret, if this document has it.
function focusedProse() {
  const element = document.hasFocus() && focusedElement();
  return element && !isInput(element) && matches(element, ":read-write") ? element : null;
}

function pasteIntoArea(area, text) {
  const { selectionStart, selectionEnd, maxLength, value } = area;
  const room = maxLength < 0 ? Infinity : Math.max(0, maxLength - value.length + selectionEnd - selectionStart);
  area.setRangeText(text.slice(0, room).replace(/[\ud800-\udbff]$/, ""), selectionStart, selectionEnd, "end");
  // Chrome fires `change`, as the field is left, only after an edit of its own.
  const fired = new AbortController();
  const { signal } = fired;
  area.addEventListener("change", () => fired.abort(), { signal });
  area.addEventListener("blur", () => signal.aborted || area.dispatchEvent(new Event("change", { bubbles: true })), { signal, capture: true });
}

function pasteIntoRichText(element, text) {
  const selection = element.getRootNode().getSelection();
  if (!selection.isCollapsed) document.execCommand("delete");
  const lines = document.createElement("span");
  lines.style.whiteSpace = "pre-wrap";
  // `innerText` makes a <br> of each line break, which a page keeps when it strips styles.
  lines[getComputedStyle(element).whiteSpaceCollapse === "collapse" ? "innerText" : "textContent"] = text;
  selection.getRangeAt(0).insertNode(lines);
  selection.collapse(lines, lines.childNodes.length);
  // A line break at the very end is not drawn.
  if (text.endsWith("\n") && !lines.nextSibling) lines.after(document.createElement("br"));
}

// An editor cancels a paste that it takes, and so does one that forbids it. Only the first redraws.
function watchEditor(typedInto) {
  const editor = closest(composedParent(typedInto.element), (box) => box.clientHeight > 0);
  const watcher = new MutationObserver(() => {
    typedInto.tookInput = true;
    watcher.disconnect();
  });
  if (editor) watcher.observe(editor, { subtree: true, childList: true, characterData: true });
}

function paste(text) {
  const element = focusedProse();
  if (!element) return;
  if (acting.typing && isEditorField(element)) watchEditor(acting.typing);
  const data = new DataTransfer();
  data.setData("text/plain", text);
  const spreads = { bubbles: true, composed: true };
  const input = { ...spreads, inputType: "insertFromPaste", ...(element.isContentEditable ? { dataTransfer: data } : { data: text }) };
  const leftToChrome =
    element.dispatchEvent(new ClipboardEvent("paste", { ...spreads, cancelable: true, clipboardData: data })) &&
    element.dispatchEvent(new InputEvent("beforeinput", { ...input, cancelable: true }));
  // An editor may move the focus to a hidden element, to catch the paste there.
  const catcher = leftToChrome && focusedProse();
  if (!catcher) return;
  (tagOf(catcher) === "textarea" ? pasteIntoArea : pasteIntoRichText)(catcher, text);
  catcher.dispatchEvent(new InputEvent("input", input));
}
