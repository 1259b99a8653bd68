// The chat. Inside another site it may have no storage, so the widget on that site keeps its token.

const KEY = "tierone:chat";
const LINK = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)\]'])/;
const ASKING = "I'd like to talk to a person.";
const $ = (id) => document.getElementById(id);
const embedded = Boolean($("close"));
const form = $("composer");
const { email, text, person } = form.elements;
const shown = new Map();
const state = { token: null, signed: false, open: !embedded, site: null, sending: false, unsent: null, version: 0 };

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const link = (href, words) => (/^https?:\/\//i.test(href ?? "") ? make("a", { href, target: "_blank", rel: "noopener noreferrer" }, words) : words);
const tell = (message) => state.site && parent.postMessage(message, state.site);
const toEnd = () => $("scroller").scrollTo(0, $("scroller").scrollHeight);
const looking = () => state.open && !document.hidden;

function complain(words) {
  Object.assign($("problem"), { textContent: words, hidden: !words });
}

function use(token, signed = false) {
  Object.assign(state, { token, signed, version: state.version + 1 });
  $("who").hidden = email.disabled = Boolean(token);
  $("forget").hidden = !token || signed;
  show({ items: [], with_staff: false });
}

function keep(token) {
  use(token);
  if (embedded) tell({ token });
  else attempt(() => (token ? localStorage.setItem(KEY, token) : localStorage.removeItem(KEY)));
}

// A browser may refuse storage. The chat then lasts until the page is left.
function attempt(storing) {
  try {
    return storing();
  } catch {
    return null;
  }
}

async function call(path, body) {
  const headers = { "Content-Type": "application/json", ...(state.token && { Authorization: `Bearer ${state.token}` }) };
  const response = await fetch(`/chat/${path}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), credentials: "omit" }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  const error = Object.assign(new Error(answer?.detail ?? "We could not be reached. Please try again."), { status: response?.status });
  if (error.status === 401 && state.signed) attempt(() => sessionStorage.removeItem(KEY));
  else if (error.status === 401) {
    keep(null);
    error.message = "That conversation has ended. Give your address to start a new one.";
  }
  throw error;
}

function feedback(line) {
  const box = make("form", { className: "feedback row" });
  const give = (satisfaction, comment) => call("feedback", { message_id: line.id, satisfaction, comment }).then(show);
  const button = (words, satisfaction) => make("button", { type: "button", onclick: () => give(satisfaction).catch((error) => complain(error.message)) }, words);
  if (line.feedback === "wanted") box.append("Did this help?", button("Yes", "satisfied"), button("No", "dissatisfied"));
  else if (line.feedback !== "dissatisfied") box.append("Thanks for letting us know.");
  else {
    const comment = make("input", { ariaLabel: "What was wrong?", placeholder: "What was wrong?", maxLength: text.dataset.longest, required: true });
    box.append("Sorry about that. You can ask for a person below.", comment, make("button", {}, "Tell us"));
    box.onsubmit = (event) => {
      event.preventDefault();
      give("dissatisfied", comment.value).then(() => box.replaceChildren("Thanks for letting us know."), (error) => complain(error.message));
    };
  }
  return box;
}

function draw(line) {
  const words = line.text.split(LINK).map((part, place) => (place % 2 ? link(part, part) : part));
  const who = { agent: "Bot", staff: `${line.author ?? "A person"} from our team`, customer: "You" }[line.role];
  const sent = new Date(line.sent_at);
  const day = sent.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
  return make(
    "div",
    { className: `line ${line.role}` },
    make("small", {}, `${who} · ${sent.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" })}`),
    make("p", { className: "bubble text" }, ...words),
    ...line.sources.map(({ title, url }) => make("p", { className: "source" }, "Source: ", link(url, title))),
  );
}

function show({ items, with_staff }) {
  const fresh = items.filter((line) => !shown.has(line.id));
  const wanted = new Set(items.map((line) => line.id));
  for (const [id, { element }] of shown) if (!wanted.has(id) && shown.delete(id)) element.remove();
  for (const line of fresh) shown.set(line.id, { element: $("lines").appendChild(draw(line)), feedback: null });
  for (const line of items) {
    const entry = shown.get(line.id);
    if (entry.feedback === line.feedback) continue;
    entry.feedback = line.feedback;
    entry.element.querySelector(".feedback")?.remove();
    if (line.feedback) entry.element.append(feedback(line));
    if (line === items.at(-1)) toEnd();
  }
  $("answering").textContent = with_staff ? "A person from our team will reply here" : "You are chatting with a bot";
  if (fresh.length) {
    toEnd();
    // A long answer is read from its start.
    const last = shown.get(fresh.at(-1).id).element;
    $("scroller").scrollBy(0, Math.min(last.getBoundingClientRect().top - $("scroller").getBoundingClientRect().top - 8, 0));
  }
  tell({ latest: items.findLast((line) => line.role === "staff")?.id });
}

async function send(words, toPerson) {
  // The same words after a failure keep their id, so that a message that did arrive is not sent twice.
  if (state.unsent?.text !== words || state.unsent.person !== toPerson) {
    state.unsent = { text: words, person: toPerson, id: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  }
  if (!state.token) keep((await call("conversations", { email: email.value })).token);
  const version = ++state.version;
  const transcript = await call("messages", state.unsent);
  state.unsent = null;
  $("sending").hidden = true;
  if (version === state.version) show(transcript);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [typed, toPerson] = [text.value, event.submitter === person];
  const words = typed.trim() || (toPerson ? ASKING : "");
  if (!words || state.sending) return;
  if ([...words].length > text.dataset.longest) return complain(`That is too long. A message can have ${Number(text.dataset.longest).toLocaleString("en")} characters.`);
  complain("");
  state.sending = true;
  text.value = "";
  $("sending").firstElementChild.textContent = words;
  $("sending").hidden = false;
  toEnd();
  try {
    await send(words, toPerson);
  } catch (error) {
    text.value = typed + text.value;
    complain(error.message);
  }
  $("sending").hidden = true;
  state.sending = false;
  text.focus();
});

text.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});

$("forget").onclick = () => {
  if (confirm("End this chat? You will not see its messages, or any reply, again.")) keep(null);
};

async function look() {
  if (!state.token || state.sending) return;
  const { version } = state;
  try {
    const transcript = await call(`messages?seen=${looking()}`);
    if (version === state.version) show(transcript);
  } catch (error) {
    if (error.status === 401) complain(error.message);
  }
}

let beats = 0;
setInterval(() => (looking() || ++beats % 6 === 0) && look(), 2500);
document.addEventListener("visibilitychange", () => looking() && look());

if (embedded) {
  // Only a site that the team has listed can be the parent: the page's security policy sees to that.
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent) return;
    const opened = data.open && !state.open;
    Object.assign(state, { site: origin, open: data.open });
    if (data.token !== state.token || !data.token) use(data.token, data.signed);
    complain("");
    look();
    if (opened) (state.token ? text : email).focus();
    if (opened) toEnd();
  });
  $("close").onclick = () => tell({ close: true });
  addEventListener("keydown", ({ key }) => key === "Escape" && tell({ close: true }));
  parent.postMessage({ ready: true }, "*");
} else {
  const signed = new URLSearchParams(location.hash.slice(1)).get("token");
  if (signed) {
    attempt(() => sessionStorage.setItem(KEY, signed));
    history.replaceState(null, "", location.pathname);
  }
  const vouched = signed ?? attempt(() => sessionStorage.getItem(KEY));
  use(vouched ?? attempt(() => localStorage.getItem(KEY)), Boolean(vouched));
  look();
}
