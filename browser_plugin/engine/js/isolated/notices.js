// A notice that comes and goes while an action settles would be in no observation.
const NOTICE = "[role=alert],[role=status],[aria-live],output,[class*=toast i],[id*=toast i],[class*=snackbar i],[class*=flash i]";
const notices = new Map();

const noticeWatcher = new MutationObserver((changes) => {
  const touched = changes.slice(0, 200).flatMap(({ target, addedNodes }) => [target, ...addedNodes].slice(0, 10));
  for (const node of new Set(touched)) {
    const element = node instanceof Element ? node : node.parentElement;
    const notice = element && (acting.pressed?.contains(element) ? acting.pressed : Element.prototype.closest.call(element, NOTICE));
    const text = notice && isRendered(notice) && boxOf(notice).width > 1 && squash(notice.innerText ?? "");
    if (text && !(notice === acting.pressed && text === acting.pressedText)) notices.set(notice, text);
  }
});

function watchNotices() {
  notices.clear();
  noticeWatcher.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["class", "hidden"] });
}

function vanishedNotices() {
  const gone = ([notice]) =>
    notice === acting.pressed
      ? squash(notice.innerText ?? "") === acting.pressedText
      : !isRendered(notice, FULLY) || !squash(notice.innerText ?? "");
  return [...notices].filter(gone).slice(-3).map(([, text]) => text.toWellFormed());
}
