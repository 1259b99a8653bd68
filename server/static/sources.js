// Naming the section that answers a question, and quoting it in the reply.

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const ticked = (picker) => picker.querySelectorAll(".sections :checked");

function option(picker, { id, title, heading, text, url }) {
  const box = make("input", { type: "checkbox", name: `section${picker.dataset.picker}`, value: id });
  const [label, words] = [make("label", { className: "option" }), make("span")];
  Object.assign(box.dataset, { text, url: url ?? "" });
  words.append(make("b", { textContent: [...new Set([title, heading])].join(" › ") }), make("small", { textContent: text.slice(0, 400) }));
  label.append(box, words);
  return label;
}

async function find(picker, field) {
  const words = field.value.trim();
  const response = words && (await fetch(`/v1/sections?${new URLSearchParams({ q: words, k: 4 })}`));
  if (!response?.ok || words !== field.value.trim()) return;
  const { items } = await response.json();
  picker.querySelectorAll(".sections input:not(:checked)").forEach((box) => box.parentElement.remove());
  const kept = [...ticked(picker)].map((box) => box.value);
  picker.querySelector(".sections").append(...items.filter(({ id }) => !kept.includes(id)).map((one) => option(picker, one)));
}

function quote(picker) {
  const field = picker.form.elements.response;
  for (const { dataset } of ticked(picker)) {
    if (!field.value.includes(dataset.text)) field.value = [field.value.trimEnd(), dataset.text, dataset.url].filter(Boolean).join("\n\n");
  }
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus();
}

for (const picker of document.querySelectorAll("[data-picker]")) {
  const field = picker.querySelector("[type=search]");
  const none = picker.querySelector("[data-none]");
  const insert = make("button", { type: "button", textContent: "Add to the reply", hidden: true, onclick: () => quote(picker) });
  let timer;
  if ("insert" in picker.dataset) field.after(insert);
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(find, 250, picker, field);
  });
  field.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  picker.addEventListener("change", ({ target }) => {
    if (target.checked) (target === none ? ticked(picker) : [none]).forEach((box) => (box.checked = false));
    insert.hidden = !ticked(picker).length;
  });
}
