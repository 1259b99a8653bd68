// Forms are sent in the background, so that a refusal leaves what was typed where it is.
// What is typed into a `data-keep` field stays in this browser until it has been sent.

const PREFIX = "tierone:kept:";
const KEPT_MS = 7 * 24 * 3600 * 1000;
const keyOf = (field) => `${PREFIX}${document.body.dataset.member}:${field.dataset.keep}`;
const keptKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));

function refuse(form, cause) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad text refusal", textContent: cause });
  notice.setAttribute("role", "alert");
  (form.querySelector(".actions") ?? form).append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

async function send(form, button) {
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const fields = new FormData(form, button);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  const headers = { Accept: "application/json", "X-CSRF-Token": fields.get("csrf") };
  const response = await fetch(address, { method: "POST", body, headers });
  const answer = response.redirected ? { location: response.url } : await response.json();
  if (!response.ok) {
    const seen = response.headers.get("X-Last-Seen");
    if (seen) form.elements.last_seen.value = seen;
    if (seen) form.dispatchEvent(new CustomEvent("outdated", { bubbles: true, detail: seen }));
    return refuse(form, answer.detail);
  }
  for (const field of button?.matches("[data-keeps]") ? [] : form.querySelectorAll("[data-keep]")) localStorage.removeItem(keyOf(field));
  if ("signOut" in form.dataset) keptKeys().forEach((key) => localStorage.removeItem(key));
  form.dispatchEvent(new Event("sent", { bubbles: true }));
  const target = new URL(answer.location, location.href);
  if (target.pathname + target.search !== location.pathname + location.search) location.assign(target);
  else {
    // Or the browser would fill the fields in again.
    form.reset();
    location.reload();
  }
  return true;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const typed = form.elements.response?.value.trim();
  const isOwn = typed && typed !== form.elements.response.defaultValue.trim();
  const question = event.submitter?.dataset.confirm ?? (isOwn && event.submitter?.dataset.confirmTyped);
  if (form.ariaBusy === "true" || (question && !confirm(question))) return event.preventDefault();
  if (form.method !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  form.querySelector(".refusal")?.remove();
  form.ariaBusy = "true";
  const unreached = () => refuse(form, "The server did not answer. What you typed is still here; try again.");
  if (!(await send(form, event.submitter).catch(unreached))) form.ariaBusy = null;
});

// A page that comes back from the browser's history must not stay locked.
addEventListener("pageshow", () => document.querySelectorAll("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));

// A page that a form was answered with would send that form again when it is reloaded.
history.replaceState(null, "", location.href);

// An arrow key changes a closed select at once, so only a choice with the pointer applies a filter.
let byKey = false;
addEventListener("keydown", () => (byKey = true), true);
addEventListener("pointerdown", () => (byKey = false), true);
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-filters]") && !byKey) target.form.requestSubmit();
  target.form?.classList.add("changed");
});

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.keep) return;
  if (target.value === target.defaultValue) localStorage.removeItem(keyOf(target));
  else localStorage.setItem(keyOf(target), JSON.stringify({ text: target.value, at: Date.now() }));
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-fills]");
  if (!button) return;
  const field = document.getElementById(button.dataset.fills);
  field.value = button.value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus();
});

for (const key of keptKeys()) {
  if (Date.now() - JSON.parse(localStorage.getItem(key)).at > KEPT_MS) localStorage.removeItem(key);
}
for (const field of document.querySelectorAll("[data-keep]")) {
  const kept = JSON.parse(localStorage.getItem(keyOf(field)));
  if (!kept) continue;
  field.value = kept.text;
  field.closest("details")?.setAttribute("open", "");
}
