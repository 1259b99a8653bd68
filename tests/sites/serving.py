"""A help site on loopback, whose pages a test sets."""

import hashlib
import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_FRAME = """<!doctype html><html lang="{language}"><head><title>{title} | Example Help</title><script>1</script></head>
<body><div class="top"><a href="/">Home</a> <a href="/pricing">Pricing</a></div><nav>{menu}</nav>
<div><h1>{title}</h1>{body}</div>
<div class="x1">We use cookies to improve this site.</div>
<footer>Example Ltd, all rights reserved</footer></body></html>"""


def page(title, body="", links=(), language="en"):
    menu = "".join(f'<a href="{link}">{link}</a>' for link in links)
    body = body or f"<p>This is what there is to know about {title.lower()}.</p>"
    return _FRAME.format(title=title, body=body, menu=menu, language=language)


def sitemap(*urls, kind="url"):
    entries = "".join(f"<{kind}><loc>{url}</loc></{kind}>" for url in urls)
    root = "urlset" if kind == "url" else "sitemapindex"
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


@dataclass
class Answer:
    status: int = 200
    body: str | bytes = ""
    headers: dict = field(default_factory=dict)


def redirect(location):
    return Answer(302, headers={"Location": location})


class Site:
    """`pages` has, by path, a page, JSON, an `Answer`, or a list of those to give in turn. `others` makes the rest."""

    def __init__(self):
        self.pages, self.others, self.requests, self.times = {}, lambda path: Answer(404), [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site, self.port = self, self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def asked(self):
        return [path for path, _ in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        found = site.pages.get(self.path) or site.others(self.path)
        found = (found.pop(0) if found[1:] else found[0]) if isinstance(found, list) else found
        answer = (
            found if isinstance(found, Answer) else Answer(body=json.dumps(found) if isinstance(found, dict) else found)
        )
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        tag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        status = 304 if answer.status == 200 and self.headers["If-None-Match"] == tag else answer.status
        site.requests.append((self.path, status))
        site.times.append(time.monotonic())
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html; charset=utf-8", "ETag": tag} | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(b"" if status == 304 else body)

    def log_message(self, *_):
        pass
