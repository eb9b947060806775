// Dialogs, sign-in prompts, select lists and pickers: what a screencast leaves out.
const HEADINGS = {
  alert: "The page says",
  confirm: "The page asks",
  prompt: "The page asks",
  beforeunload: "Leave this page? Changes may not be saved.",
};

function listOptions(list, options) {
  list.replaceChildren();
  options.forEach(({ label, group, disabled, selected }, index) => {
    if (group && list.lastElementChild?.getAttribute("label") !== group) {
      list.append(Object.assign(document.createElement("optgroup"), { label: group }));
    }
    const option = Object.assign(new Option(label, index, false, selected), { disabled });
    (group ? list.lastElementChild : list).append(option);
  });
  list.size = Math.min(Math.max(list.querySelectorAll("*").length, 2), 10);
}

export function drawPrompts(view, keys) {
  const { over, prompt: form, heading, said, answers, cancel } = view.parts;
  const { text, picked, user, password, option } = form.elements;

  function answer(accept) {
    const { id, type } = view.state.prompt;
    const field = { prompt: text, picker: picked, auth: user, select: option }[type];
    if (accept && type === "select" && !option.value) return;
    view.send({ type: "answer", to: id, accept, text: field?.value ?? "", password: password.value });
  }

  function fill(prompt) {
    const { type } = prompt;
    const ours = { auth: `Sign in to ${prompt.origin}`, select: prompt.text || "Choose", picker: prompt.text || "Choose" };
    heading.textContent = HEADINGS[type] ?? ours[type];
    Object.assign(said, { textContent: prompt.text, hidden: !prompt.text || type === "select" || type === "picker" });
    for (const part of form.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== type;
    cancel.hidden = type === "alert";
    if (type === "prompt") text.value = prompt.value;
    if (type === "select") listOptions(option, prompt.options);
    if (type === "picker") Object.assign(picked, { type: prompt.input, min: prompt.min, max: prompt.max, step: prompt.step, value: prompt.value });
  }

  form.noValidate = true;
  form.addEventListener("submit", (event) => (event.preventDefault(), answer(true)));
  cancel.addEventListener("click", () => answer(false));
  option.addEventListener("click", ({ target }) => target.matches("option:enabled") && answer(true));
  form.addEventListener("keydown", (event) => {
    const accept = event.key === "Enter" && event.target === option;
    if (!view.driving || !(accept || event.key === "Escape")) return;
    event.preventDefault();
    answer(accept);
  });

  return (state, before) => {
    const [{ prompt }, changed] = [state, state.prompt?.id !== before.prompt?.id];
    over.hidden = !prompt;
    answers.disabled = !view.driving;
    if (changed) form.reset();
    if (changed && prompt) fill(prompt);
    if (!view.driving || !(changed || before.gate !== "open")) return;
    if (!prompt) return changed && keys.focus();
    const first = [text, picked, user, option].find((field) => field.checkVisibility());
    (first ?? form.querySelector(".primary")).focus();
  };
}
