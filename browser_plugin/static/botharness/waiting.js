// Cards that wait show in the page's title, and raise a desktop notification where allowed.
const title = document.title;
const offer = document.querySelector("[data-ask-to-notify]");
const permission = () => window.Notification?.permission;
const raised = new Map();
let known;

function notify(card) {
  const bot = card.dataset.of;
  const wish = card.dataset.card === "help" ? "needs your help" : "wants to use the browser";
  // The tag keeps several open pages from each raising their own.
  const notification = new Notification(`${bot} ${wish}`, { tag: `card-${card.value}`, body: "Open BotHarness to answer." });
  notification.onclick = () => {
    window.focus();
    if (document.body.dataset.bot !== bot) location.assign(`/bots/${bot}/`);
  };
  raised.set(card.value, notification);
}

function update() {
  const cards = [...document.querySelectorAll("data[data-card]")];
  const fresh = known ? cards.filter((card) => !known.has(card.value)) : [];
  known = new Set(cards.map((card) => card.value));
  document.title = cards.length ? `(${cards.length}) ${title}` : title;
  Object.assign(document.querySelector("[data-waiting]"), { textContent: `${cards.length} waiting`, hidden: !cards.length });
  for (const [card, notification] of raised) {
    if (!known.has(card) && raised.delete(card)) notification.close();
  }
  if (permission() === "granted") fresh.forEach(notify);
}

update();
document.getElementById("bot-list")?.addEventListener("htmx:afterSwap", update);

if (offer) {
  offer.hidden = permission() !== "default";
  offer.addEventListener("click", async () => (offer.hidden = (await Notification.requestPermission()) !== "default"));
}
