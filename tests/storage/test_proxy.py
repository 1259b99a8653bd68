"""A Chroma server behind a proxy, which answers for it while it is down."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from tests.helpers import KEY
from tests.servers import Chroma
from tierone import Desk, Settings
from tierone.domain.errors import Unavailable

pytestmark = pytest.mark.slow

PAGE = b"<html>\n<h1>502 Bad Gateway</h1>\n</html>"


class Forwarding(BaseHTTPRequestHandler):
    def forward(self):
        body, status, content = self.rfile.read(int(self.headers.get("content-length", 0))), 502, PAGE
        if not self.server.is_down:
            answer = self.server.chroma.request(self.command, self.path, content=body)
            status, content = answer.status_code, answer.content
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = forward

    def log_message(self, *_):
        pass


@contextmanager
def proxy_to(url):
    chroma = httpx.Client(base_url=url, headers={"Content-Type": "application/json"}, timeout=60, trust_env=False)
    with chroma, ThreadingHTTPServer(("127.0.0.1", 0), Forwarding) as proxy:
        proxy.chroma, proxy.is_down = chroma, False
        threading.Thread(target=proxy.serve_forever, args=[0.05]).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


def test_a_proxys_error_is_an_outage_and_the_message_is_answered_after_it(tmp_path, connect):
    inquiry = {
        "input": {"email": "ann@example.com", "text": "Where do visitors park?", "verified": True, "message_id": "1"}
    }
    (article := tmp_path / "parking.md").write_text("# Where to park\n\nVisitors park behind the shop.")
    with Chroma() as chroma, proxy_to(chroma.url) as proxy:
        settings = Settings(home=tmp_path / "home", api_key=KEY, chroma_url=f"http://127.0.0.1:{proxy.server_port}")
        with Desk(settings) as desk:
            desk.ingest(article)
            client, proxy.is_down = connect(desk), True

            refused = client.post("/support/invoke", json=inquiry)
            assert refused.status_code == client.get("/healthz?ready=true").status_code == 503
            assert refused.json()["detail"] == "Chroma cannot be used (its address answered 502 Bad Gateway)."

            proxy.is_down = False
            assert client.post("/support/invoke", json=inquiry).json()["output"]["type"] == "automated"

        proxy.is_down = True
        with pytest.raises(Unavailable, match="its address answered 502"):
            Desk(settings)
