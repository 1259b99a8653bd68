// Drawing the chat's lines, with their choices and ratings.

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function drawLine(line, botName) {
  const who = { agent: botName, staff: line.author ? `${line.author} from our team` : "Our team", customer: "You" }[line.role];
  const sent = new Date(line.sent_at);
  const day = sent.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
  // The server has escaped all but lists, emphasis, code and web links.
  const bubble = make("div", { className: "bubble", dir: "auto", innerHTML: line.html });
  for (const link of bubble.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  const unlinked = line.sources.filter(({ url }) => !url || !line.text.includes(url));
  return make(
    "div",
    { className: `line ${line.role}` },
    make("small", {}, `${who} · ${sent.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" })}`),
    bubble,
    ...unlinked.map(({ title }) => make("p", { className: "source" }, `Source: ${title}`)),
  );
}

export function drawChoices(line, pick) {
  const button = ({ label, preview, text }) =>
    make("button", { type: "button", onclick: () => pick(text) }, make("b", {}, label), ...(preview ? [make("small", {}, preview)] : []));
  return make("fieldset", { className: "choices", ariaLabel: "Choose one" }, ...line.choices.map(button));
}

export function drawRating(line, rate, longest) {
  const box = make("form", { className: "feedback row" });
  const button = (words, satisfaction) => make("button", { type: "button", onclick: () => rate(satisfaction) }, words);
  if (line.feedback === "wanted") box.append("Did this help?", button("Yes", "satisfied"), button("No", "dissatisfied"));
  else if (line.feedback !== "dissatisfied" || line.commented) box.append("Thanks for letting us know.");
  else {
    const comment = make("input", { ariaLabel: "What was wrong?", placeholder: "What was wrong?", maxLength: longest, required: true });
    box.append("Sorry about that. You can ask for a person below.", comment, make("button", {}, "Tell us"));
    box.onsubmit = (event) => {
      event.preventDefault();
      rate("dissatisfied", comment.value);
    };
  }
  return box;
}
