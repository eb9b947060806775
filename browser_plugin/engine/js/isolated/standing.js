// Whether the last whole walk still stands. This watches what can change a page's text without
// Chrome's restyling or laying out anything; the Host asks Chrome about those two.
let standing = null;
let lastWalk = 0;

const changeWatcher = new MutationObserver(dropWalk);

function dropWalk() {
  standing = null;
  changeWatcher.disconnect();
}

const layOut = () => void (document.documentElement && boxOf(document.documentElement));
const isAnimated = (root) => root.getAnimations().some((animation) => animation.playState === "running");

// What is in no attribute: the focus, scroll offsets and the fields' own state.
function liveState({ roots, scrollers }) {
  const state = [focusedElement(), secretValues.size, scrollX, scrollY];
  for (const { scrollLeft, scrollTop } of scrollers) state.push(scrollLeft, scrollTop);
  for (const field of roots.flatMap((root) => [...root.querySelectorAll("input,textarea,select,button")])) {
    const problem = field.validationMessage;
    state.push(field.value, field.checked, field.indeterminate, problem, problem && matches(field, ":user-invalid"));
    for (const part of field.selectedOptions ?? field.files ?? []) state.push(part);
  }
  return state;
}

// Gives the walk's number, or null if nothing could show later that it still stands.
function keepWalk(ended) {
  dropWalk();
  const roots = [...ended.roots, ...ended.namingRoots];
  if (ended.defersStyles || roots.some(isAnimated)) return null;
  standing = { number: ++lastWalk, roots, scrollers: ended.scrollers };
  standing.state = liveState(standing);
  for (const root of roots) changeWatcher.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  return standing.number;
}

function stillStands(number) {
  if (standing) tellPage("survey");
  if (changeWatcher.takeRecords().length) dropWalk();
  if (standing?.number !== number) return false;
  layOut();
  const state = liveState(standing);
  return !standing.roots.some(isAnimated) && state.length === standing.state.length && state.every((one, at) => one === standing.state[at]);
}
