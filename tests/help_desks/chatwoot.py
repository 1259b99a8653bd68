"""A stand-in for Chatwoot, with the calls that it allows a bot and the events that it sends one."""

import hmac
import json
import re
import uuid
from itertools import count

from tests.help_desks.stand_in import Refusal, StandIn

TOKEN, SECRET, ACCOUNT, TEAM = "the-bots-token", "the-bots-secret", 7, 2
NOT_FOR_BOTS = Refusal(401, {"error": "Access to this endpoint is not authorized for bots"})
BOT, KIM = {"id": 3, "type": "agent_bot"}, {"id": 4, "type": "user", "name": "Kim"}


class Chatwoot(StandIn):
    """Events wait in `queued` until `flush`. One that `is_old` keeps bots from labels and from reading."""

    def __init__(self, clock, conversations=()):
        super().__init__(clock)
        self.conversations, self.queued, self.is_old = {one["id"]: one for one in conversations}, [], False
        self._ids = count(max((message["id"] for one in conversations for message in one["all"]), default=0) + 100)

    @property
    def settings(self):
        return {"chatwoot_url": self.url, "chatwoot_bot_token": TOKEN, "chatwoot_secret": SECRET}

    def start(self, email="ann@example.com", channel="Channel::WebWidget", hmac_verified=False, **more):
        sender = {"id": 5, "email": email, "name": "quiet-river-12", "type": "contact"}
        conversation = {"id": next(self._ids), "status": "pending", "channel": channel, "can_reply": True, "labels": []}
        conversation |= {
            "meta": {"sender": sender, "channel": channel, "hmac_verified": hmac_verified},
            "all": [],
            **more,
        }
        self.conversations[conversation["id"]] = conversation
        return conversation

    def customer_writes(self, conversation, text, **more):
        if conversation["status"] == "resolved":
            self.set_status(conversation, "pending")
        return self._add(
            conversation, text, "incoming", {"id": 5, "email": conversation["meta"]["sender"]["email"]}, **more
        )

    def staff_write(self, conversation, text, **more):
        return self._add(conversation, text, "outgoing", KIM, **more)

    def submit(self, conversation, message, values):
        message["content_attributes"] = message["content_attributes"] | {"submitted_values": values}
        self._tell_of(conversation, message, "message_updated")

    def rate(self, conversation, rating, comment=None):
        survey = self._add(conversation, "Please rate us", "template", None, content_type="input_csat")
        self.submit(conversation, survey, {"csat_survey_response": {"rating": rating, "feedback_message": comment}})

    def set_status(self, conversation, status):
        conversation["status"] = status
        shown = self._shown(conversation) | {"messages": [{"account_id": ACCOUNT}]}
        named = {"open": ["conversation_opened"], "resolved": ["conversation_resolved"]}.get(status, [])
        self.queued += [shown | {"event": event} for event in [*named, "conversation_status_changed"]]

    def push(self, event, secret=SECRET, age=0):
        body, stamp = json.dumps(event).encode(), str(int(self.clock().timestamp()) - age)
        signature = "sha256=" + hmac.new(secret.encode(), f"{stamp}.".encode() + body, "sha256").hexdigest()
        headers = {"X-Chatwoot-Signature": signature, "X-Chatwoot-Timestamp": stamp}
        return self.client.post(
            "/hooks/chatwoot", content=body, headers=headers | {"X-Chatwoot-Delivery": str(uuid.uuid4())}
        )

    def flush(self):
        while self.queued:
            self.push(self.queued.pop(0)).raise_for_status()

    def said(self, conversation, private=False):
        return [one["content"] for one in conversation["all"] if one["sender"] == BOT and one["private"] == private]

    def handle(self, method, path, headers, body):
        if headers["api-access-token"] != TOKEN:
            raise Refusal(401, {"error": "Invalid Access Token"})
        if not (found := re.fullmatch(rf"/api/v1/accounts/{ACCOUNT}/conversations/(\d+)/?(\w*)", path)):
            raise NOT_FOR_BOTS
        call = f"{method} {found[2]}"
        if call == "GET messages" or (self.is_old and (method == "GET" or found[2] == "labels")):
            raise NOT_FOR_BOTS
        if not (conversation := self.conversations.get(int(found[1]))):
            raise Refusal(404, {"error": "Resource could not be found"})
        match call:
            case "GET ":
                return self._shown(conversation) | {"messages": conversation["all"][-1:]}
            case "POST messages":
                return self._post(conversation, body)
            case "POST toggle_status":
                self.set_status(conversation, body.get("status") or "resolved")
                return {"payload": {"success": None, "current_status": conversation["status"]}}
            case "POST assignments":
                conversation["team"] = TEAM if body["team_id"] == TEAM else None
                return {}
            case "POST toggle_priority" if body["priority"] in ("low", "medium", "high", "urgent"):
                conversation["priority"] = body["priority"]
                return None
            case "GET labels" | "POST labels":
                conversation["labels"] = body["labels"] if body else conversation["labels"]
                return {"payload": conversation["labels"]}
        raise Refusal(422)

    def _post(self, conversation, body):
        items = body.get("content_attributes", {}).get("items", [])
        if len(body["content"]) > 150_000 or any(item.keys() - {"title", "value"} for item in items):
            raise Refusal(422, {"error": "Validation failed"})
        text = re.sub(r"\{\{.*?}}|\{%.*?%}", "RUN AS A TEMPLATE", body["content"])
        more = {name: body[name] for name in ("private", "content_type", "content_attributes") if name in body}
        return self._add(conversation, text, "outgoing", BOT, **more) | {"message_type": 1}

    def _add(self, conversation, text, kind, sender, **more):
        message = {"id": next(self._ids), "content": text, "message_type": kind, "sender": sender, "private": False}
        message |= {
            "content_type": "text",
            "content_attributes": {},
            "created_at": int(self.clock().timestamp()),
            **more,
        }
        conversation["all"].append(message)
        self._tell_of(conversation, message, "message_created")
        return message

    def _tell_of(self, conversation, message, event):
        about = {"event": event, "account": {"id": ACCOUNT}, "conversation": self._shown(conversation)}
        self.queued.append(message | about | {"created_at": self.clock().isoformat()})

    def _shown(self, conversation):
        shown = {name: value for name, value in conversation.items() if name != "all"}
        return shown | {"updated_at": self.clock().timestamp() + next(self._ids) / 1e4}
