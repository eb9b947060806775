// What a person can see, and what blocks it.
const FULLY = { opacityProperty: true, visibilityProperty: true };

// Pages hide these natives behind a drawing of their own, and people operate them all the same.
const isDisguised = (element, tag) =>
  tag === "select" || (tag === "input" && /^(checkbox|radio|file|range)$/.test(element.type));

// Transparent content counts if it is fading in, or will as soon as it is scrolled to.
function willAppear(element, style) {
  const appears = (animation) => animation.playState === "running" && +animation.effect.getKeyframes().at(-1)?.opacity !== 0;
  if (element.getAnimations().some(appears)) return true;
  const inFlow = style.position === "static" || style.position === "relative";
  return inFlow && parseFloat(style.transitionDuration) > 0 && boxOf(element).top >= innerHeight;
}

function isTransformedAway(element, style) {
  const { transform, clipPath } = style;
  if (clipPath !== "none" && /^(inset\((50%\)|.*100%)|circle\(0(px|%))/.test(clipPath)) return true;
  if (transform === "none" && style.scale === "none" && style.translate === "none") return false;
  const { width, height } = boxOf(element);
  return (!width && element.offsetWidth > 0) || (!height && element.offsetHeight > 0) || isOutOfSight(element, style);
}

const hidesSides = (element, style) => /hidden|clip/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 2;
const scrollsByScript = (element) => listensTo("wheel", element);

function isOutOfSight(element, { position, clip }) {
  if (/^rect\([01]px, [01]px/.test(clip)) return true;
  const box = boxOf(element);
  if (!box.width && !box.height) return false;
  if (position === "fixed") return box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
  if (box.right + scrollX > 0 && box.bottom + scrollY > 0) return false;
  const scrolledAway = closest(composedParent(element), (node) => node !== document.scrollingElement && (node.scrollTop || node.scrollLeft));
  return !scrolledAway && (document.dir !== "rtl" || box.bottom + scrollY <= 0);
}

function isCollapsed(element, style) {
  const flat = element.clientHeight <= 1 && style.overflowY !== "visible";
  const thin = element.clientWidth <= 1 && style.overflowX !== "visible";
  if (!flat && !thin) return false;
  // Such a box does not clip what is positioned against something outside it.
  const escapes = (inner) => getComputedStyle(inner).position === "absolute" && !element.contains(inner.offsetParent);
  return ![...element.children].some(escapes);
}

const SCROLLS = /auto|scroll/;
const scrollsDown = (element, style) => SCROLLS.test(style.overflowY) && element.scrollHeight > element.clientHeight + 2;
const scrollsAcross = (element, style) => SCROLLS.test(style.overflowX) && element.scrollWidth > element.clientWidth + 2;
const isViewport = (element) => element === document.documentElement || element === document.body;

function isBackdrop(element) {
  const { position, backgroundColor, backdropFilter, opacity } = getComputedStyle(element);
  if (position !== "fixed" && position !== "absolute") return false;
  const { width, height } = boxOf(element);
  const translucent = /(,|\/) 0\.\d+\)$/.test(backgroundColor) || backdropFilter !== "none" || +opacity < 1;
  return translucent && width >= innerWidth * 0.95 && height >= innerHeight * 0.95;
}

// Given the dialogs that a walk met, finds the one that blocks the page, with or without ARIA.
function blockingModal(dialogs, hasLayers) {
  const declared = dialogs.filter((dialog) => matches(dialog, ":modal,[aria-modal=true]:not(:empty)"));
  if (!declared.length && !hasLayers) return null;
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  if (declared.length) return closest(middle, (node) => declared.includes(node)) ?? declared.at(-1);
  const backdrop = closest(elementAt(2, innerHeight / 3), isBackdrop);
  if (!backdrop) return null;
  if (dialogs.length) return dialogs.at(-1);
  // A tint over a page's opening picture scrolls away.
  if (getComputedStyle(backdrop).position !== "fixed" && document.scrollingElement.scrollHeight > boxOf(backdrop).height + 2) return null;
  return isWithin(middle, backdrop) ? backdrop : closest(middle, (node) => /fixed|absolute/.test(getComputedStyle(node).position));
}
