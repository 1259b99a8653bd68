// Keeps the counts and each `data-live` part of the page up to date, and alerts on a new urgent ticket.
// It asks, and holds no connection: any of several servers can answer, and none is kept from stopping.

const EVERY_MS = 3000;
const toasts = document.getElementById("toasts");
const title = document.title;
const parts = [...document.querySelectorAll("[data-live]")];
const urgent = new Set((sessionStorage.getItem("tierone:urgent") ?? document.body.dataset.urgent).split(" "));
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
let trouble = null;

// Only what differs is touched, so that a selection, the focus and an opened `details` survive an update.
function update(node, fresh) {
  if (node.isEqualNode(fresh) || node.matches?.("form.changed")) return;
  if (node.nodeType !== Node.ELEMENT_NODE) return void (node.nodeValue = fresh.nodeValue);
  for (const name of node.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  const unused = new Set([...node.childNodes].filter((child) => !child.matches?.(".refusal")));
  const pairs = [...fresh.childNodes].map((wanted) => {
    const held = [...unused].find((child) => child.nodeName === wanted.nodeName && child.id === wanted.id);
    unused.delete(held);
    return [held ?? wanted, wanted];
  });
  unused.forEach((child) => child.remove());
  let place = node.firstChild;
  for (const [child, wanted] of pairs) {
    if (child === place) place = place.nextSibling;
    else node.insertBefore(child, place);
    if (child !== wanted) update(child, wanted);
  }
}

async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Refresh": "1" } });
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of parts) update(part, page.getElementById(part.id) ?? part);
  document.dispatchEvent(new Event("refreshed"));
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
  const counts = { queue: pulse.tickets, teaching: pulse.reviews + pulse.proposals + pulse.disputed, mail: pulse.mail };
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
document.addEventListener("outdated", refresh);
setTimeout(() => toasts.querySelector("[data-fades]")?.remove(), 4000);
setTimeout(beat, EVERY_MS);
