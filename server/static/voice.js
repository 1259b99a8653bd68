// Shows how the agent will sound while its voice is being edited.

const form = document.getElementById("voice");
const problem = document.getElementById("preview-problem");
let timer;

async function preview() {
  const fields = new FormData(form);
  const headers = { Accept: "application/json", "X-CSRF-Token": fields.get("csrf") };
  const response = await fetch(`/console/voice/preview${location.search}`, { method: "POST", body: new URLSearchParams(fields), headers });
  const answer = await response.json();
  Object.assign(problem, { hidden: response.ok, textContent: answer.detail ?? "" });
  if (response.ok) for (const part of form.querySelectorAll("[data-preview]")) part.textContent = answer[part.dataset.preview];
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(preview, 250);
});
