// A Bot's page: the composer, the preview, and the two panes of a phone.
const composer = document.getElementById("composer");
const text = composer.elements.text;
const scroller = document.getElementById("scroller");

text.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (text.value.trim()) composer.requestSubmit();
});

// Emptied at once, so that the next message can be typed; given back if it was not stored.
composer.addEventListener("htmx:beforeSend", () => (text.value = ""));
composer.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) scroller.scrollTop = scroller.scrollHeight;
  else text.value = detail.requestConfig.formData.get("text") + text.value;
});

// Often while the Bot works, and now and then for a page that changes by itself.
const PREVIEW_MS = { least: 500, most: 3000 };
let previewDue = 0;

async function drawPreview() {
  const image = document.querySelector("[data-preview]");
  if (!image || document.hidden || document.querySelector(":modal")) return;
  if (image.src && Date.now() < previewDue) return;
  previewDue = Date.now() + PREVIEW_MS.most;
  const response = await fetch(image.dataset.preview, { redirect: "error" });
  if (response.status !== 200) return;
  const previous = image.src;
  image.src = URL.createObjectURL(await response.blob());
  URL.revokeObjectURL(previous);
}

// One at a time: the next is asked for only after the last has come, or failed.
(function keepPreviewing() {
  const later = () => setTimeout(keepPreviewing, PREVIEW_MS.least);
  drawPreview().then(later, later);
})();
document.body.addEventListener("changed:audit", () => (previewDue = 0));

const main = document.getElementById("main");
const panes = [...document.querySelectorAll("[data-pane]")];
panes.forEach((button, index) =>
  button.addEventListener("click", () => main.scrollTo({ left: index * main.clientWidth, behavior: "smooth" })),
);
main.addEventListener("scroll", () => {
  const shown = Math.round(main.scrollLeft / main.clientWidth);
  panes.forEach((button, index) => button.setAttribute("aria-pressed", index === shown));
});
