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
    p { position: fixed; right: 20px; bottom: 88px; z-index: 2147483001; margin: 0; padding: 10px 14px; border-radius: 10px;
      background: #fff; color: #222; box-shadow: 0 6px 20px #0004; font: 14px system-ui, sans-serif; }
    iframe:not(.ready) { visibility: hidden; }
    iframe { position: fixed; right: 20px; bottom: 88px; z-index: 2147483001; width: 390px;
      height: min(640px, 100dvh - 108px); border: 0; border-radius: 16px; background: #fff; box-shadow: 0 10px 40px #0004; }
    @media (max-width: 480px) { iframe.ready { inset: 0; width: 100%; height: 100%; border-radius: 0; } }`;
  const SHAPES = { closed: "M5 4h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H8l-4 3v-3.3A2 2 0 0 1 3 12V6a2 2 0 0 1 2-2z", open: "M5 8l5 5 5-5" };

  // The chat's name for each thing that it remembers, and its key here.
  const KEPT = { guest: "token", ended: "ended", typed: "typed" };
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
  const failure = Object.assign(document.createElement("p"), { textContent: "The chat is not available on this site.", role: "alert" });
  // A sheet that is made this way passes the site's own content security policy.
  root.adoptedStyleSheets = [new CSSStyleSheet()];
  root.adoptedStyleSheets[0].replaceSync(STYLE);
  shape.parentNode.setAttribute("viewBox", "0 0 20 20");
  let [signed, open, latest] = [script.dataset.token || null, false, null];

  function draw() {
    if (open && latest) stored("read", latest);
    const unread = Boolean(latest) && latest !== stored("read");
    frame.hidden = failure.hidden = !open;
    button.className = unread ? "unread" : "";
    button.ariaExpanded = String(open);
    button.ariaLabel = open ? "Hide the chat" : unread ? "Chat with support: a new reply" : "Chat with support";
    shape.setAttribute("d", open ? SHAPES.open : SHAPES.closed);
  }

  function update() {
    const token = signed ?? stored("token");
    const kept = Object.fromEntries(Object.entries(KEPT).map(([name, key]) => [name, stored(key)]));
    // Until there may be a reply to wait for, the site loads nothing more.
    if (!frame.isConnected && !failure.isConnected && (open || (token && stored("used")))) root.append(frame);
    if (open) stored("used", "yes");
    draw();
    if (frame.className) frame.contentWindow.postMessage({ kept, signed, open }, server);
  }

  function toggle(wanted) {
    open = wanted;
    update();
  }

  addEventListener("message", ({ source, origin, data }) => {
    if (origin !== server || source !== frame.contentWindow) return;
    for (const [name, value] of Object.entries(data.keep ?? {})) stored(KEPT[name], value);
    if ("latest" in data) latest = data.latest;
    if (data.ready) frame.className = "ready";
    if (data.ready) failure.remove();
    if (data.close) button.focus();
    if (data.ready || data.close) toggle(open && !data.close);
    else draw();
  });
  // A frame that the browser has refused loads too, but never says that it is ready.
  frame.onload = () =>
    setTimeout(() => {
      if (frame.className) return;
      root.append(failure);
      console.error(`Tierone: the chat did not start. Add "${location.origin}" to chat_sites (TIERONE_CHAT_SITES) at ${server}, and allow that address in this site's frame-src.`);
    }, 2000);
  // Another tab may begin or end the conversation.
  addEventListener("storage", ({ key }) => [KEPT.guest, KEPT.ended].some((name) => key === `tierone:${server}:${name}`) && update());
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
