// What the Host may call. A refusal comes back as a value, to keep it apart from a fault.
const operations = {
  observe, stillStands, arm, disarm, reach, throughFrame, settle, checkLanding, followPress, expectPointer, pointerArrived, nextHumanInput,
  openField, guardField, focusField, readField, closeField, driftedFields, afterKey, paste, choose, pick, refuseUnchecking,
  findFileInput, holdSubmits,
  scrollPane, dressForPicture, undress, partBox, adoptRoot, likelyHosts,
  ...humanOperations,
  foundFileInput: () => fileInput,
  takes: (input) => (input.webkitdirectory ? "folder" : input.multiple ? "several" : "one"),
  focusedNumber: () => (document.hasFocus() && recordOf.get(focusedElement())?.number) || null,
  takesLines: () => !!focusedProse(),
  isBusy: () => page.busy,
  scrolled: () => scrolling?.(),
  viewport: () => [innerWidth, innerHeight],
  ownFrame(frameId, element) {
    dropWalk();
    frameIds.set(element, frameId);
    frameOwners.set(frameId, new WeakRef(element));
  },
};

const refused = (error) => {
  if (error instanceof Refusal) return { refusal: [error.code, error.message.toWellFormed()] };
  throw error;
};

watchSecrets(document);
watchInput();
globalThis.botharness = (name, ...args) => {
  try {
    const result = operations[name](...args);
    return result instanceof Promise ? result.catch(refused) : result;
  } catch (error) {
    return refused(error);
  }
};
