// The keyboard. j and k move between `data-item`s; any other key works the `data-key` control of that name.

const PLACE = "tierone:place";
const items = () => [...document.querySelectorAll("[data-item]")];
const current = () => document.activeElement.closest("[data-item]");

function move(step) {
  const all = items();
  const next = all[Math.min(Math.max(all.indexOf(current()) + step, 0), all.length - 1)];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

function work(key) {
  const named = `[data-key="${CSS.escape(key)}"]`;
  const control = current()?.querySelector(named) ?? document.querySelector(`${named}:not([data-item] *)`);
  if (control?.matches("input, textarea")) control.focus();
  else control?.click();
  return Boolean(control);
}

const ANYWHERE = {
  j: () => move(1),
  k: () => move(-1),
  q: () => location.assign("/console"),
  "?": () => document.getElementById("shortcuts").showModal(),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = target.matches("textarea, select, input:not([type=checkbox])");
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.form) {
    event.preventDefault();
    target.form.querySelector(event.shiftKey ? "[data-second]" : ".primary, [data-main]")?.click();
  } else if (key === "Enter" && target.type === "checkbox") {
    // The browser would send the reply.
    event.preventDefault();
    target.click();
  } else if (key === "Escape" && typing) (current() ?? document.getElementById("main")).focus({ preventScroll: true });
  else if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  else if (key in ANYWHERE) ANYWHERE[key]();
  else if (!event.repeat && work(key)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-shortcuts]")) ANYWHERE["?"]();
  const details = target.closest(".reveal > summary")?.parentElement;
  if (details && !details.open) setTimeout(() => details.querySelector("textarea, input:not([type=hidden])")?.focus());
});

// Once an item is dealt with, the one that takes its place has the focus.
document.addEventListener("sent", ({ target }) => {
  const place = items().indexOf(target.closest("[data-item]"));
  if (place >= 0) sessionStorage.setItem(PLACE, place);
});
const place = sessionStorage.getItem(PLACE);
sessionStorage.removeItem(PLACE);
if (document.querySelector(".lesson")) (items()[place ?? 0] ?? items().at(-1)).focus({ preventScroll: place === null });
