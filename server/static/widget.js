// The chat's launcher, which a site adds with one script tag. It keeps the visitor's token in the site's own storage,
// so the chat needs no third-party cookie.
(() => {
  const script = document.currentScript;
  const server = new URL(script.src).origin;
  const STYLE = `
    button { position: fixed; right: 20px; bottom: 20px; z-index: 2147483000; display: grid; place-items: center;
      width: 56px; height: 56px; padding: 0; border: 0; border-radius: 50%; background: #3452d1; color: #fff;
      box-shadow: 0 6px 20px #0004; cursor: pointer; }
    button:focus-visible { outline: 3px solid #3452d1; outline-offset: 2px; }
    button.unread::after { content: ""; position: absolute; top: 0; right: 0; width: 12px; height: 12px;
      border: 2px solid #fff; border-radius: 50%; background: #d93025; }
    svg { width: 28px; fill: none; stroke: currentColor; stroke-width: 1.6; stroke-linecap: round; stroke-linejoin: round; }
    iframe { position: fixed; right: 20px; bottom: 88px; z-index: 2147483001; width: 390px;
      height: min(640px, 100dvh - 108px); border: 0; border-radius: 16px; background: #fff; box-shadow: 0 10px 40px #0004; }
    @media (max-width: 480px) { iframe.ready { inset: 0; width: 100%; height: 100%; border-radius: 0; } }`;
  const SHAPES = { closed: "M5 4h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H8l-4 3v-3.3A2 2 0 0 1 3 12V6a2 2 0 0 1 2-2z", open: "M5 8l5 5 5-5" };

  const memory = new Map();
  function stored(name, ...value) {
    const key = `tierone:${server}:${name}`;
    if (value.length) memory.set(key, value[0]);
    try {
      if (value.length) value[0] ? localStorage.setItem(key, value[0]) : localStorage.removeItem(key);
      return localStorage.getItem(key);
    } catch {
      return memory.get(key) ?? null;
    }
  }

  const host = document.createElement("tierone-chat");
  const root = host.attachShadow({ mode: "open" });
  const button = root.appendChild(document.createElement("button"));
  const drawn = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const shape = button.appendChild(drawn("svg")).appendChild(drawn("path"));
  const frame = Object.assign(document.createElement("iframe"), { title: "Support chat", src: `${server}/chat?embedded=true` });
  // A sheet that is made this way passes the site's own content security policy.
  root.adoptedStyleSheets = [new CSSStyleSheet()];
  root.adoptedStyleSheets[0].replaceSync(STYLE);
  shape.parentNode.setAttribute("viewBox", "0 0 20 20");
  let [signed, open, latest] = [script.dataset.token || null, false, null];

  function draw() {
    if (open && latest) stored("read", latest);
    const unread = Boolean(latest) && latest !== stored("read");
    frame.hidden = !open;
    button.className = unread ? "unread" : "";
    button.ariaExpanded = String(open);
    button.ariaLabel = open ? "Hide the chat" : unread ? "Chat with support: a new reply" : "Chat with support";
    shape.setAttribute("d", open ? SHAPES.open : SHAPES.closed);
  }

  function update() {
    const token = signed ?? stored("token");
    // Until there may be a reply to wait for, the site loads nothing more.
    if (!frame.isConnected && (open || (token && stored("used")))) root.append(frame);
    if (open) stored("used", "yes");
    draw();
    if (frame.className) frame.contentWindow.postMessage({ token, signed: Boolean(signed), open }, server);
  }

  function toggle(wanted) {
    open = wanted;
    update();
  }

  addEventListener("message", ({ source, origin, data }) => {
    if (origin !== server || source !== frame.contentWindow) return;
    if ("token" in data) stored("token", data.token);
    if ("latest" in data) latest = data.latest;
    if (data.ready) frame.className = "ready";
    if (data.close) button.focus();
    if (data.ready || data.close) toggle(open && !data.close);
    else draw();
  });
  button.onclick = () => toggle(!open);

  window.Tierone = {
    open: () => toggle(true),
    close: () => toggle(false),
    identify(token) {
      signed = token || null;
      update();
    },
  };

  const start = () => {
    document.body.append(host);
    update();
  };
  if (document.body) start();
  else addEventListener("DOMContentLoaded", start);
})();
