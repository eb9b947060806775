// Which fields hold a secret. Once one has, it always does.
const SECRET_PURPOSE = /password|one-time-code|cc-(number|csc|exp)/i;
const SECRET_WORDS = new RegExp(
  "\\b(pass ?(word|code|phrase)|passwd|pwd|pin|t?otp|2fa|mfa|cv[vc]2?|csc|ssn|secret|api ?key" +
    "|(card|cc) ?(number|num|no)|credit ?card|(access|auth|api) token" +
    "|(one ?time|security|verification|authentication|authenticator|recovery|backup|sms) ?code)\\b",
  "i",
);
const secretFields = new WeakSet();
const secretValues = new Set();

const spaced = (text) => text.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_\-.[\]]|(?<=\D{3})\d+$/g, " ");

function looksSecret(field, name) {
  if (field.type === "password" || SECRET_PURPOSE.test(attribute(field, "autocomplete") ?? "")) return true;
  if (getComputedStyle(field).webkitTextSecurity !== "none") return true;
  // A code split over one box a character is named by the group around the boxes.
  const group = field.maxLength === 1 && field.closest("fieldset,[role=group],form,div");
  const labels = [name, attribute(field, "name"), field.id, group && shorten(squash(group.textContent), 200)];
  return labels.some((label) => label && SECRET_WORDS.test(spaced(label)));
}

// A "show password" button may put the value in a new field, which is then as secret.
function isSecret(field, name = nameOf(field, "textbox")) {
  const value = valueOf(field);
  if (!secretFields.has(field) && !secretValues.has(value) && !looksSecret(field, name)) return false;
  secretFields.add(field);
  if (value.length > 3) secretValues.add(value);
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
