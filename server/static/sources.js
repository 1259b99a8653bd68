// Naming the source that answers a question, and quoting it in the reply.

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function chip({ id, title }) {
  const label = make("label", { className: "chip" });
  label.append(make("input", { type: "checkbox", name: "source", value: id }), title);
  return label;
}

async function find(picker, field) {
  const words = field.value.trim();
  const response = words && (await fetch(`/v1/knowledge/search?${new URLSearchParams({ q: words, k: 4 })}`));
  if (!response?.ok || words !== field.value.trim()) return;
  const { items } = await response.json();
  picker.querySelectorAll("[name=source]:not(:checked)").forEach((box) => box.parentElement.remove());
  const kept = [...picker.querySelectorAll("[name=source]")].map((box) => box.value);
  picker.querySelector("[name=no_source]").parentElement.before(...items.filter(({ id }) => !kept.includes(id)).map(chip));
}

async function quote(picker) {
  const field = picker.form.elements.response;
  for (const box of picker.querySelectorAll("[name=source]:checked")) {
    const source = await (await fetch(`/v1/knowledge/${encodeURIComponent(box.value)}`)).json();
    const words = source.url && source.type === "doc" ? `${source.title}: ${source.url}` : source.text;
    if (words && !field.value.includes(words)) field.value = `${field.value.trimEnd()}\n\n${words}`.trimStart();
  }
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus();
}

for (const picker of document.querySelectorAll("[data-picker]")) {
  const field = picker.querySelector("[type=search]");
  const insert = make("button", { type: "button", textContent: "Add to the reply", hidden: true, onclick: () => quote(picker) });
  let timer;
  if ("insert" in picker.dataset) field.after(insert);
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(find, 250, picker, field);
  });
  field.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  picker.addEventListener("change", ({ target }) => {
    const opposite = target.name === "no_source" ? "source" : "no_source";
    if (target.checked) picker.querySelectorAll(`[name=${opposite}]`).forEach((box) => (box.checked = false));
    insert.hidden = !picker.querySelector("[name=source]:checked");
  });
}
