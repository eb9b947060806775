// What every page does: dialogs, copying, local times, and telling of a failed request.
import { toast } from "./toast.js";
import "./live.js";
import "./waiting.js";

const on = (type, listener) => document.addEventListener(type, listener);
const onClick = (selector, act) =>
  on("click", (event) => {
    const element = event.target.closest(selector);
    if (element) act(element);
  });

function confirmed(question) {
  const dialog = document.getElementById("confirm");
  dialog.querySelector("p").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }),
  );
}

const redraw = () => htmx.trigger(document.body, "changed:entry");

on("htmx:confirm", async (event) => {
  const { question, elt, issueRequest } = event.detail;
  if (!question) return;
  event.preventDefault();
  elt.dataset.asking = "";
  const yes = await confirmed(question);
  delete elt.dataset.asking;
  yes ? issueRequest(true) : redraw();
});

on("submit", async (event) => {
  const question = event.target.dataset.confirm;
  if (!question) return;
  event.preventDefault();
  if (await confirmed(question)) event.target.submit();
});

function complaint(xhr) {
  if (!xhr.status) return "The Host did not answer. Check whether that took effect before you repeat it.";
  if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) return xhr.responseText;
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  return page.querySelector(".panel p")?.textContent ?? `The Host answered with status ${xhr.status}.`;
}

on("htmx:afterRequest", ({ detail: { elt, xhr, successful, requestConfig } }) => {
  if (requestConfig?.verb !== "post") return;
  const inline = elt.querySelector("[data-error]");
  if (inline) Object.assign(inline, { hidden: !!successful, textContent: successful ? "" : complaint(xhr) });
  else if (!successful) toast(complaint(xhr), "error");
  if (!successful) return redraw();
  if (elt.matches("[data-closes]")) {
    elt.reset();
    elt.closest("dialog").close();
  }
});

onClick("[data-show]", (button) => {
  const target = document.getElementById(button.dataset.show);
  target.showModal ? target.showModal() : target.focus();
});
onClick("[data-close]", (button) => button.closest("dialog").close());
document.querySelector("dialog[data-shown]")?.showModal();

onClick("[data-copy]", async (box) => {
  const [text, button] = box.children;
  getSelection().selectAllChildren(text);
  // Unlike navigator.clipboard, this also works on a Host reached over plain HTTP.
  if (!document.execCommand("copy")) return toast("Your browser refused to copy. The text is selected.");
  getSelection().removeAllRanges();
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
});

const clock = new Intl.DateTimeFormat([], { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

function localTimes() {
  for (const time of document.querySelectorAll("time[datetime]:not([title])")) {
    const date = new Date(time.dateTime);
    const today = date.toDateString() === new Date().toDateString();
    time.textContent = (today ? clock : calendar).format(date);
    time.title = date.toString();
  }
}
localTimes();
on("htmx:afterSwap", localTimes);

// A page that shows a secret once is the answer to a form: reloading must not send that again.
const address = document.querySelector("[data-address]")?.dataset.address;
if (address) history.replaceState(null, "", address + location.search + location.hash);
