"""A stand-in for Zendesk: OAuth, the Tickets API, and a webhook for each update."""

import base64
import hmac
import json
import re
from datetime import timedelta
from html import escape
from itertools import count
from urllib.parse import parse_qsl

from tests.help_desks.stand_in import Refusal, StandIn

SECRET, GROUP, TOKEN_FIELD = "the-signing-secret", 12, 77
US, KIM, ANN = 1, 2, 3
USERS = {
    US: {"id": US, "role": "admin", "name": "Tierone", "email": "bot@example.com"},
    KIM: {"id": KIM, "role": "agent", "name": "Kim", "email": "kim@example.com"},
    ANN: {"id": ANN, "role": "end-user", "name": "Ann Example", "email": "ann@example.com"},
}
_WRITABLE = {"comment", "status", "priority", "group_id", "tags", "safe_update", "updated_stamp"}
_PAGE = 3


class Zendesk(StandIn):
    """Webhooks wait in `queued` until `flush`. Its pages are short, so that every test turns them."""

    def __init__(self, clock):
        super().__init__(clock)
        self.tickets, self.comments, self.tokens, self.queued, self._ids = {}, {}, {}, [], count(100)
        self.has_required_field = False

    @property
    def settings(self):
        client = {"zendesk_client_id": "tierone", "zendesk_client_secret": "the-clients-secret"}
        return {"zendesk_url": self.url, "zendesk_secret": SECRET, **client}

    def start(self, text, subject="A question", comment=None, **more):
        ticket = {"id": next(self._ids), "subject": subject, "status": "new", "requester_id": ANN, "tags": ["vip"]}
        ticket |= {"priority": None, "via": {"channel": "email"}, "created_at": self._now(), **more}
        self.tickets[ticket["id"]], self.comments[ticket["id"]] = ticket, []
        self.write(ticket, ANN, text, **comment or {})
        return ticket

    def write(self, ticket, author, text, public=True, **more):
        comment = {"id": next(self._ids), "author_id": author, "public": public, "created_at": self._now()}
        comment |= {"plain_body": text, "html_body": f"<p>{escape(text)}</p>", "via": {"channel": "web"}, **more}
        self.comments[ticket["id"]].append(comment)
        self.change(ticket, **{"status": "open"} if author == ANN and ticket["status"] != "new" else {})

    def change(self, ticket, **fields):
        self.clock.advance(seconds=1)
        ticket.update(fields, updated_at=self._now())
        self.queued.append({"id": str(ticket["id"])})

    def push(self, event, secret=SECRET, age=0):
        body, stamp = json.dumps(event).encode(), self._now(age)
        signature = base64.b64encode(hmac.digest(secret.encode(), stamp.encode() + body, "sha256")).decode()
        headers = {"X-Zendesk-Webhook-Signature": signature, "X-Zendesk-Webhook-Signature-Timestamp": stamp}
        return self.client.post("/hooks/zendesk", content=body, headers=headers)

    def flush(self):
        while self.queued:
            self.push(self.queued.pop(0)).raise_for_status()

    def said(self, ticket, private=False):
        own = [one for one in self.comments[ticket["id"]] if one["via"]["channel"] == "api"]
        return [one["html_body"] for one in own if one["public"] != private]

    def handle(self, method, path, headers, body):
        path, _, query = path.partition("?")
        query = dict(parse_qsl(query))
        if (method, path) == ("POST", "/oauth/tokens"):
            return self._token(body)
        expires = self.tokens.get((headers["Authorization"] or "").removeprefix("Bearer "))
        if not (expires and expires > self.clock()):
            raise Refusal(401, {"error": "invalid_token"})
        match method, *path.removeprefix("/api/v2/").split("/"):
            case "GET", "users", key:
                return {"user": USERS[US if key == "me" else int(key)]}
            case "GET", "tickets":
                latest = sorted(self.tickets.values(), key=lambda one: one["updated_at"], reverse="sort" in query)
                return self._page("tickets", latest, path, query)
            case _, "tickets", key, *_ if int(key) not in self.tickets:
                raise Refusal(404, {"error": "RecordNotFound"})
            case "GET", "tickets", key:
                return {"ticket": self.tickets[int(key)]}
            case "GET", "tickets", key, "comments":
                return self._page("comments", self.comments[int(key)], path, query) | {"users": [USERS[ANN]]}
            case "PUT", "tickets", key:
                return self._update(self.tickets[int(key)], body["ticket"])
        raise Refusal(404, {"error": "InvalidEndpoint"})

    def _token(self, body):
        wanted = {"grant_type": "client_credentials", "client_id": "tierone", "client_secret": "the-clients-secret"}
        if not wanted.items() <= body.items() or body["scope"] != "read tickets:write" or body["expires_in"] < 300:
            raise Refusal(401, {"error": "invalid_client"})
        self.tokens[token := f"token-{next(self._ids)}"] = self.clock() + timedelta(seconds=body["expires_in"])
        return {"access_token": token}

    def _page(self, name, items, path, query):
        start = int(query.get("page[after]", 0))
        following = "&".join(f"{key}={value}" for key, value in (query | {"page[after]": start + _PAGE}).items())
        links = {"next": f"{self.url}{path}?{following}"}
        return {name: items[start : start + _PAGE], "meta": {"has_more": start + _PAGE < len(items)}, "links": links}

    def _update(self, ticket, change):
        assert change.keys() <= _WRITABLE and change["safe_update"] is True
        if change["updated_stamp"] != ticket["updated_at"]:
            raise Refusal(409, {"error": "UpdateConflict"})
        cannot_solve = change.get("status") == "solved" and self.has_required_field
        is_unknown = change.get("group_id", GROUP) != GROUP or change.get("priority") == "medium"
        if ticket["status"] == "closed" or cannot_solve or is_unknown:
            raise Refusal(422, {"error": "RecordInvalid"})
        ticket.update({name: change[name] for name in ("status", "priority", "group_id", "tags") if name in change})
        if comment := change.get("comment"):
            markup = re.sub(r"\{\{.*?}}|\{%.*?%}", "RUN AS A TEMPLATE", comment["html_body"])
            self.write(ticket, US, "", comment["public"], html_body=markup, via={"channel": "api"})
        else:
            self.change(ticket)
        return {"ticket": ticket, "audit": {"events": []}}

    def _now(self, age=0):
        return f"{self.clock() - timedelta(seconds=age):%Y-%m-%dT%H:%M:%SZ}"
