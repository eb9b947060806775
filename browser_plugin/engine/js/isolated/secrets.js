// Which fields hold a secret. Once one has, it always does.
const SECRET_PURPOSE = /password|one-time-code|cc-(number|csc|exp)/i;
const SECRET_WORDS = new RegExp(
  "pass ?(wor[dt]|code|phrase)|\\b(pass(?! [a-z])|passwd|pwd|pin|pan|t?otp|2fa|mfa|cv[vc]2?|csc|ssn|secret|api ?key" +
    "|(card|cc) ?(number|num|no)|credit ?card|(access|auth|api) token" +
    "|(one ?time|security|verification|authentication|authenticator|recovery|backup|sms) ?code)\\b",
  "i",
);
const secretFields = new WeakSet();
// Each secret value, with the field that held it.
const secretValues = new Map();

const spaced = (text) => text.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_\-.[\]]|(?<=\D{3})\d+$/g, " ");
const isSecretChoice = (field) => SECRET_PURPOSE.test(attribute(field, "autocomplete") ?? "");

function isCardNumber(value) {
  if (!/^[3-6](?:[ -]?\d){14,15}$/.test(value)) return false;
  const digits = [...value.replace(/\D/g, "")].reverse();
  return digits.reduce((sum, digit, index) => sum + (index % 2 ? +"0246813579"[digit] : +digit), 0) % 10 === 0;
}

// A code split over one box a character is named by the group around the boxes, or by the first.
function groupLabels(field) {
  const group = field.maxLength === 1 && closest(field, (node) => node.querySelectorAll("input").length > 1);
  if (!group) return [];
  const first = group.querySelector("input");
  const prompt = squash(group.textContent || (group.previousElementSibling?.textContent ?? ""));
  return [isSecretChoice(first) && "otp", attribute(group, "aria-label"), shorten(prompt, 200)];
}

function looksSecret(field, name) {
  if (field.type === "password" || isSecretChoice(field) || isCardNumber(field.value ?? "")) return true;
  if (getComputedStyle(field).webkitTextSecurity !== "none") return true;
  if (field.type === "search" || /^(search|filter|find)\b/i.test(name)) return false;
  const labels = [name, attribute(field, "name"), field.id, ...groupLabels(field)];
  return labels.some((label) => label && SECRET_WORDS.test(spaced(label)));
}

// A "show password" button may put the value in a new field, which is then as secret. A short
// value beside its secret twin is more likely chance, and hiding it would give the secret away.
function repeatsSecret(value) {
  const source = secretValues.get(value);
  return !!source && (value.length > 7 || !isRendered(source));
}

function isSecret(field, name = nameOf(field, "textbox")) {
  const value = valueOf(field);
  if (!secretFields.has(field) && !repeatsSecret(value) && !looksSecret(field, name)) return false;
  secretFields.add(field);
  if (value.length > 2) secretValues.set(value, field);
  return true;
}

const purposeWatcher = new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) {
    if (SECRET_PURPOSE.test(oldValue ?? "")) secretFields.add(target);
  }
});

const noteSecret = ({ target }) => target instanceof HTMLInputElement && isTextField(target) && isSecret(target);

function watchSecrets(root) {
  const attributeFilter = ["type", "autocomplete"];
  purposeWatcher.observe(root, { subtree: true, attributeOldValue: true, attributeFilter });
  for (const type of ["change", "focusout"]) root.addEventListener(type, noteSecret, true);
}
