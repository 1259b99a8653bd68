// Keeps the counts and each `data-live` part of the page up to date, and alerts on a new urgent ticket.
// It asks, and holds no connection: any of several servers can answer, and none is kept from stopping.

const EVERY_MS = 3000;
const toasts = document.getElementById("toasts");
const title = document.title;
const parts = [...document.querySelectorAll("[data-live]")];
const served = new Map(parts.map((part) => [part.id, part.innerHTML]));
const urgent = new Set((sessionStorage.getItem("tierone:urgent") ?? document.body.dataset.urgent).split(" "));
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
let trouble = null;

function replace(part, fresh) {
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const inUse = focused?.matches("select, input, textarea") || getSelection().containsNode(part, true) && !getSelection().isCollapsed;
  if (!fresh || served.get(part.id) === fresh.innerHTML || inUse) return;
  served.set(part.id, fresh.innerHTML);
  const open = [...part.querySelectorAll("details[open]")].map((details) => details.id);
  part.replaceChildren(...fresh.childNodes);
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  document.getElementById(focused?.id)?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Refresh": "1" } });
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of parts) replace(part, page.getElementById(part.id));
}

function alertOn(ticket) {
  const href = `/console/tickets/${ticket}`;
  const toast = make("p", { className: "toast urgent", textContent: "A new urgent ticket" });
  const close = make("button", { textContent: "✕", ariaLabel: "Dismiss", onclick: () => toast.remove() });
  toast.setAttribute("role", "alert");
  toast.append(make("a", { href, textContent: "Open" }), close);
  toasts.querySelector(".urgent")?.remove();
  toasts.append(toast);
  if (window.Notification?.permission === "granted" && !document.hasFocus()) {
    new Notification("A new urgent ticket", { tag: ticket }).onclick = () => {
      focus();
      location.assign(href);
    };
  }
}

function show(pulse) {
  const counts = { queue: pulse.tickets, teaching: pulse.reviews + pulse.proposals, mail: pulse.mail };
  for (const count of document.querySelectorAll("[data-count]")) count.textContent = counts[count.dataset.count] || "";
  const fresh = pulse.urgent.filter((ticket) => !urgent.has(ticket));
  fresh.forEach((ticket) => urgent.add(ticket));
  sessionStorage.setItem("tierone:urgent", pulse.urgent.join(" "));
  fresh.slice(-1).forEach(alertOn);
  document.title = toasts.querySelector(".urgent") ? `Urgent! ${title}` : title;
}

function report(words) {
  if (trouble?.textContent === words) return;
  trouble?.remove();
  trouble = words ? toasts.appendChild(make("p", { className: "toast", textContent: words })) : null;
}

async function beat() {
  const started = performance.now();
  try {
    const response = await fetch("/console/pulse");
    if (response.status === 401) report("You have been signed out. Reload the page to sign in; your reply is kept.");
    else {
      show(await response.json());
      if (parts.length && !document.hidden) await refresh();
      report("");
    }
  } catch {
    report("The server cannot be reached. Trying again…");
  }
  // A search through a long history, or a busy server, is asked less often.
  setTimeout(beat, Math.min(Math.max(EVERY_MS, 10 * (performance.now() - started)), 5 * EVERY_MS));
}

const asker = document.getElementById("alerts");
if (asker && window.Notification?.permission === "default") {
  asker.hidden = false;
  asker.onclick = () => Notification.requestPermission().then(() => (asker.hidden = true));
}
for (const tabs of document.querySelectorAll(".tabs")) {
  const current = tabs.querySelector("[aria-current]")?.getBoundingClientRect();
  if (current?.right > innerWidth) tabs.scrollBy(current.right - innerWidth + 40, 0);
}
setTimeout(() => toasts.querySelector("[data-fades]")?.remove(), 4000);
setTimeout(beat, EVERY_MS);
