// The chat. Inside another site it may have no storage, so the widget on that site keeps what it must remember.
// A visitor can have two conversations, one as a guest and one since signing in. Both are shown, as one.

const { make, drawLine, drawChoices, drawRating } = await import(document.querySelector("main").dataset.lines);

const KEYS = { guest: "tierone:chat", ended: "tierone:chat:ended", typed: "tierone:chat:typed" };
const ASKING = "I'd like to talk to a person.";
const PROBLEMS = {
  0: "We could not be reached. Please check your connection and try again.",
  401: "That conversation has ended. Give your address to start a new one.",
  413: "That is too long to send.",
  422: "That could not be sent. Please check your email address and your message.",
  429: "That is a lot of messages at once. Please wait a minute and try again.",
};
const $ = (id) => document.getElementById(id);
const embedded = Boolean($("close"));
const form = $("composer");
const { email, text, person } = form.elements;
const shown = new Map();
const transcripts = new Map();
const kept = { guest: null, ended: null, typed: null };
const state = { signed: null, refused: null, open: !embedded, site: null, outbox: [], unsent: null, version: 0, timer: null };

const tell = (message) => state.site && parent.postMessage(message, state.site);
const toEnd = () => $("scroller").scrollTo(0, $("scroller").scrollHeight);
const looking = () => state.open && !document.hidden;
const tokens = () => [kept.guest, state.signed].filter(Boolean);

// A browser may refuse storage. The chat then lasts until the page is left.
function attempt(storing) {
  try {
    return storing();
  } catch {
    return null;
  }
}

function keep(name, value) {
  kept[name] = value || null;
  if (embedded) tell({ keep: { [name]: kept[name] } });
  else attempt(() => (value ? localStorage.setItem(KEYS[name], value) : localStorage.removeItem(KEYS[name])));
}

function complain(words) {
  clearTimeout(state.timer);
  Object.assign($("problem"), { textContent: words, hidden: !words });
  if (words) state.timer = setTimeout(complain, 10_000, "");
}

async function call(token, path, body) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`/chat/${path}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), credentials: "omit" }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  const status = response?.status ?? 0;
  const error = Object.assign(new Error(PROBLEMS[status] ?? "Something went wrong on our side. Please try again."), { status });
  if (status === 401 && token === state.signed) {
    console.warn(`Tierone: the visitor's token was refused. ${answer?.detail ?? ""}`);
    Object.assign(state, { signed: null, refused: token });
    attempt(() => sessionStorage.removeItem(KEYS.guest));
    error.message = "";
  } else if (status === 401) keep("guest", null);
  if (status === 401) draw();
  throw error;
}

function lines() {
  const all = tokens().flatMap((token) => (transcripts.get(token)?.items ?? []).map((line) => ({ ...line, token })));
  const unique = [...new Map(all.map((line) => [line.id, line])).values()];
  return tokens().length > 1 ? unique.sort((one, other) => new Date(one.sent_at) - new Date(other.sent_at)) : unique;
}

// An answer to staff goes to the conversation that they wrote in.
function tokenToWrite() {
  const last = lines().findLast((line) => line.role !== "customer");
  return last?.role === "staff" && transcripts.get(last.token).with_staff ? last.token : (state.signed ?? kept.guest);
}

function howTheReplyComes() {
  const waiting = tokens().map((token) => transcripts.get(token)).filter((one) => one?.with_staff);
  if (!waiting.length) return "";
  if (waiting.every((one) => one.mailed)) return "You can leave this page. If you do, we will email you the reply.";
  return "The reply will appear in this chat and will not be emailed. You can leave, and come back in this browser to read it.";
}

function draw() {
  const all = lines();
  const end = all.findIndex((line) => line.id === kept.ended) + 1;
  // Staff's reply to a chat that has ended brings it back.
  const hidden = all.slice(end).some((line) => line.role === "staff") ? 0 : end;
  const items = all.slice(hidden);
  const fresh = items.filter((line) => !shown.has(line.id));
  const wanted = new Set(items.map((line) => line.id));
  for (const [id, { element }] of shown) if (!wanted.has(id) && shown.delete(id)) element.remove();
  for (const line of fresh) shown.set(line.id, { element: drawLine(line, $("bot").textContent), rating: "null" });
  items.forEach((line, place) => {
    const { element } = shown.get(line.id);
    if ($("lines").children[place] !== element) $("lines").insertBefore(element, $("lines").children[place] ?? null);
    update(line, !items.slice(place + 1).some((later) => later.role !== "customer") && !state.outbox.length);
  });
  const note = [state.refused && "We could not confirm that you are signed in, so you are chatting as a guest.", howTheReplyComes()];
  Object.assign($("note"), { textContent: note.filter(Boolean).join(" "), hidden: !note.some(Boolean) });
  $("answering").textContent = howTheReplyComes() ? "A person from our team will reply here" : "You are chatting with a bot";
  $("who").hidden = email.disabled = tokens().length > 0;
  $("ended").hidden = !hidden;
  $("end").hidden = !items.length;
  $("sending").replaceChildren(
    ...state.outbox.map((one) => make("div", { className: "line customer" }, make("p", { className: "bubble text" }, one.text), make("small", {}, "Sending…"))),
  );
  if (fresh.length || state.outbox.length) toEnd();
  if (fresh.length && !state.outbox.length) {
    // A long answer is read from its start.
    const last = shown.get(fresh.at(-1).id).element;
    $("scroller").scrollBy(0, Math.min(last.getBoundingClientRect().top - $("scroller").getBoundingClientRect().top - 8, 0));
  }
  tell({ latest: all.findLast((line) => line.role === "staff")?.id });
}

function update(line, isLast) {
  const entry = shown.get(line.id);
  if (line.choices.length) {
    entry.choices ??= entry.element.appendChild(drawChoices(line, (words) => queue(words, false, line.token)));
    entry.choices.disabled = !isLast;
  }
  const rating = JSON.stringify(line.feedback && [line.feedback, line.commented]);
  if (entry.rating === rating) return;
  const rate = (satisfaction, comment) =>
    call(line.token, "feedback", { message_id: line.id, satisfaction, comment }).then((given) => take(line.token, given), (error) => complain(error.message));
  entry.rating = rating;
  entry.element.querySelector(".feedback")?.remove();
  if (line.feedback) entry.element.append(drawRating(line, rate, text.dataset.longest));
  if (isLast) toEnd();
}

function take(token, transcript) {
  state.version++;
  transcripts.set(token, transcript);
  draw();
}

function queue(words, toPerson, token) {
  // The same words after a failure keep their id, so that a message that did arrive is not sent twice.
  const again = state.unsent?.text === words && state.unsent.person === toPerson;
  const id = again ? state.unsent.id : crypto.getRandomValues(new Uint32Array(4)).join("-");
  state.unsent = null;
  complain("");
  if (state.outbox.push({ text: words, person: toPerson, id, token }) === 1) sendAll();
  draw();
}

async function sendAll() {
  try {
    while (state.outbox.length) {
      if (!tokens().length) keep("guest", (await call(null, "conversations", { email: email.value })).token);
      const { token = tokenToWrite(), ...message } = state.outbox[0];
      const transcript = await call(token, "messages", message);
      state.outbox.shift();
      take(token, transcript);
    }
  } catch (error) {
    state.unsent = state.outbox[0];
    text.value = [...state.outbox.splice(0).map((one) => one.text), text.value].filter(Boolean).join("\n");
    complain(error.message || "Please send that again.");
    draw();
  }
  keep("typed", text.value);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const toPerson = event.submitter === person;
  const words = text.value.trim() || (toPerson ? ASKING : "");
  if (!words) return;
  if ([...words].length > text.dataset.longest) return complain(`That is too long. A message can have ${Number(text.dataset.longest).toLocaleString("en")} characters.`);
  text.value = "";
  queue(words, toPerson);
  text.focus();
});

text.addEventListener("input", () => keep("typed", text.value));
text.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});

$("end").onclick = () => {
  $("reach").textContent = howTheReplyComes() || "You can open it again here later.";
  $("forgetting").hidden = !kept.guest;
  $("leaving").returnValue = "";
  $("leaving").showModal();
};
$("leaving").onclose = () => {
  const choice = $("leaving").returnValue;
  if (choice === "forget") for (const name of Object.keys(kept)) keep(name, null);
  if (choice) keep("ended", lines().at(-1)?.id);
  draw();
};
$("reveal").onclick = () => {
  keep("ended", null);
  draw();
};

async function look() {
  for (const token of state.outbox.length ? [] : tokens()) {
    const { version } = state;
    try {
      const transcript = await call(token, `messages?seen=${looking()}`);
      if (version === state.version && !state.outbox.length) take(token, transcript);
    } catch (error) {
      if (error.status === 401) complain(error.message);
    }
  }
}

function resume(stored, signed) {
  Object.assign(kept, stored);
  state.signed = signed === state.refused ? null : signed;
  if (state.signed) state.refused = null;
  if (!text.value && !state.outbox.length && !state.resumed) text.value = kept.typed ?? "";
  state.resumed = true;
  draw();
  look();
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
    resume(data.kept, data.signed);
    if (opened) (tokens().length ? text : email).focus();
    if (opened) toEnd();
  });
  $("close").onclick = () => tell({ close: true });
  addEventListener("keydown", ({ key }) => key === "Escape" && !$("leaving").open && tell({ close: true }));
  parent.postMessage({ ready: true }, "*");
} else {
  const read = () => {
    const signed = new URLSearchParams(location.hash.slice(1)).get("token");
    if (signed) {
      attempt(() => sessionStorage.setItem(KEYS.guest, signed));
      history.replaceState(null, "", location.pathname);
    }
    const stored = attempt(() => Object.fromEntries(Object.entries(KEYS).map(([name, key]) => [name, localStorage.getItem(key)])));
    resume(stored, signed ?? attempt(() => sessionStorage.getItem(KEYS.guest)) ?? state.signed);
  };
  // Another tab may begin or end the conversation.
  addEventListener("storage", ({ key }) => key !== KEYS.typed && read());
  addEventListener("hashchange", read);
  read();
}
