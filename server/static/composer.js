// The place to write: what came in while staff were writing, and inserting a saved reply.

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const composer = document.getElementById("composer");
const said = () => [...document.querySelectorAll("#timeline [data-message]")];

function watchArrivals() {
  const box = document.getElementById("arrivals");
  const read = new Set(said().map((line) => line.dataset.message));
  const unread = () => said().filter((line) => !read.has(line.dataset.message));
  let toldUpTo = null;

  function show() {
    const words = (line) => `${line.querySelector("header b").textContent}: ${line.querySelector(".text").textContent}`;
    box.firstElementChild.replaceChildren(...unread().map((line) => make("li", { textContent: words(line).slice(0, 400) })));
    box.hidden = !unread().length;
  }

  function markRead(lastSeen) {
    const last = said().findIndex((line) => line.dataset.message === lastSeen);
    said().slice(0, last + 1).forEach((line) => read.add(line.dataset.message));
    composer.elements.last_seen.value = lastSeen;
    show();
  }

  box.lastElementChild.onclick = () => {
    said().forEach((line) => read.add(line.dataset.message));
    markRead(document.getElementById("timeline").dataset.lastSeen);
  };
  composer.addEventListener("outdated", ({ detail }) => markRead((toldUpTo = detail)));
  document.addEventListener("refreshed", () => {
    if (toldUpTo === composer.elements.last_seen.value) markRead(toldUpTo);
    else show();
  });
}

function offerReplies() {
  const replies = document.getElementById("replies");
  const search = replies.querySelector("input");
  let timer;

  function insert(text) {
    const field = composer.elements.response;
    const gap = /\S/.test(field.value[field.selectionStart - 1] ?? "") ? "\n\n" : "";
    field.setRangeText(gap + text, field.selectionStart, field.selectionEnd, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
    replies.open = false;
    field.focus();
  }

  async function find() {
    const words = search.value;
    const response = await fetch(`/console/knowledge/replies?${new URLSearchParams({ q: words })}`);
    const found = response.ok ? await response.json() : [];
    if (words !== search.value) return;
    const buttons = found.map(({ title, text }) => {
      const button = make("button", { type: "button", className: "option", onclick: () => insert(text) });
      button.append(make("b", { textContent: title }), make("small", { textContent: text.slice(0, 300) }));
      return button;
    });
    const none = make("p", { className: "muted", textContent: "No saved reply matches." });
    replies.querySelector(".sections").replaceChildren(...(buttons.length ? buttons : [none]));
  }

  replies.addEventListener("toggle", () => replies.open && find());
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(find, 200);
  });
  search.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    await find();
    replies.querySelector("button")?.click();
  });
  composer.elements.response.setSelectionRange(1e6, 1e6);
}

if (composer) {
  watchArrivals();
  offerReplies();
}
