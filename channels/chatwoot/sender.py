"""Posting replies and hand-offs in Chatwoot."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from tierone.channels.chatwoot.client import Client, Gone
from tierone.channels.chatwoot.events import Conversation, status_event
from tierone.channels.help_desk import with_templates_escaped
from tierone.desk.desk import Desk
from tierone.desk.help_desks.posts import Post, Routing
from tierone.desk.runtime.deliveries import Delivery
from tierone.domain.errors import Outage, Refused
from tierone.domain.records.help_desks import ThreadEvent
from tierone.stores.help_desks.thread_tables import ThreadRow

# Chatwoot tries a webhook three times, about three seconds apart.
_ECHO = timedelta(seconds=12)


class ChatwootSender:
    name, in_order = "chatwoot", False
    events: Collection[str] = ()

    def __init__(self, desk: Desk) -> None:
        self._desk, self._posts, self._client = desk, desk.posts, Client(desk.settings, desk.http)
        self._started_at = desk.clock()

    def send(self, delivery: Delivery) -> None:
        try:
            with self._desk.connections.calling(self.name):
                shown = self._refresh(delivery)
                if delivery.event == "thread.hand_off":
                    self._hand_off(delivery, shown)
                else:
                    self._reply(delivery, shown)
        except Gone:
            url = self._posts.thread(delivery.thread_id).url
            self._take_in(ThreadEvent(thread_id=delivery.thread_id, key=delivery.id, url=url, status="closed"))

    def _refresh(self, delivery: Delivery) -> dict[str, Any] | None:
        """Reads the conversation where the version allows it, since its events may be late or lost."""
        if not (shown := self._client.call(delivery.lane)) or "id" not in shown:
            self._desk.threads.apply(delivery.thread_id)
            return None
        account = int(delivery.lane.partition("/")[0])
        event = status_event(self._desk, account, Conversation.model_validate(shown), delivery.id)
        last: dict[str, Any] = shown.get("last_non_activity_message") or next(reversed(shown.get("messages") or []), {})
        author = (last.get("sender") or {}).get("type")
        event.key, event.own_post = f"{event.key}/{last.get('id')}", last.get("id") if author == "agent_bot" else None
        # Staff's reply leaves a conversation pending, and its own event may still be on the way.
        is_answered = author == "user"
        event.status = None if event.status == "agent" else event.status
        self._take_in(event)
        return shown | {"last": last, "is_answered": is_answered}

    def _take_in(self, event: ThreadEvent) -> None:
        self._desk.threads.store([event])
        self._desk.threads.apply(event.thread_id)

    def _reply(self, delivery: Delivery, shown: dict[str, Any] | None) -> None:
        if self._has_arrived(delivery, shown):
            return
        staff_wrote = bool(shown and shown["is_answered"])
        if not (post := self._posts.message(delivery.thread_id, delivery.event, delivery.subject_id, staff_wrote)):
            return
        try:
            self._post(delivery, post, shown)
        except Gone:
            raise
        except Refused:
            if post.public:
                self._posts.refused(delivery.thread_id, delivery.subject_id)
            return
        if post.solves and not self._is_unheard(delivery.thread_id, shown["last"] if shown else {}):
            self._client.call(delivery.lane, "toggle_status", {"status": "resolved"})

    def _is_unheard(self, thread_id: str, last: dict[str, Any]) -> bool:
        """A customer's message whose event is still on its way would be closed unanswered."""
        is_customers = last.get("message_type") in (0, "incoming")
        return is_customers and not self._posts.has_had(thread_id, f"message/{last['id']}")

    def _hand_off(self, delivery: Delivery, shown: dict[str, Any] | None) -> None:
        """Opening comes last, since it ends the bot's turn. Nothing that is refused before it may prevent it."""
        if not (found := self._posts.hand_off(delivery.thread_id, delivery.subject_id)):
            return
        note, routing = found
        if note:
            with suppress(Refused):
                if not self._has_arrived(delivery, shown):
                    self._post(delivery, note, shown)
            self._posts.noted(delivery.thread_id)
        if self._posts.thread(delivery.thread_id).status in ("agent", "closed"):
            self._route(delivery.lane, routing)
            self._client.call(delivery.lane, "toggle_status", {"status": "open"})

    def _route(self, lane: str, routing: Routing) -> None:
        if team := self._desk.settings.chatwoot_teams.get(routing.team or ""):
            with suppress(Refused):
                self._client.call(lane, "assignments", {"team_id": team})
        if routing.priority:
            with suppress(Refused):
                self._client.call(lane, "toggle_priority", {"priority": routing.priority})
        with suppress(Refused):
            # Setting labels replaces them all, so they are set only where they can be read.
            if routing.labels and (known := self._client.call(lane, "labels")) is not None:
                labels = list(dict.fromkeys([*known.get("payload", []), *routing.labels]))
                self._client.call(lane, "labels", {"labels": labels})

    def _post(self, delivery: Delivery, post: Post, shown: dict[str, Any] | None) -> None:
        body: dict[str, Any] = {"content": as_text(post.text), "message_type": "outgoing", "private": not post.public}
        if post.choices:
            # WhatsApp cuts a long title, and sends the title back in place of the value.
            is_widget = not shown or (shown.get("meta") or {}).get("channel") in (None, "Channel::WebWidget")
            short = [*(str(number) for number in range(1, len(post.choices))), post.choices[-1]]
            titles = post.choices if is_widget else short
            items = [{"title": title, "value": value} for title, value in zip(titles, post.choices, strict=True)]
            body |= {"content_type": "input_select", "content_attributes": {"items": items}}
        with self._posts.posting(delivery.thread_id, delivery.id) as made:
            made.append(int((self._client.call(delivery.lane, "messages", body) or {}).get("id", 0)))

    def _has_arrived(self, delivery: Delivery, shown: dict[str, Any] | None) -> bool:
        """A bot cannot list messages. It sees the last one, and is told of its own by the webhook."""

        def is_there(thread: ThreadRow, tried_at: datetime) -> bool:
            if thread.seen_up_to > thread.posted_up_to:
                return True
            written_at = shown["last"].get("created_at") if shown else None
            is_unchanged = isinstance(written_at, int) and written_at < tried_at.timestamp() - 1
            # A server that was down has heard nothing, so the wait begins again when it starts.
            may_be_told = any(abs(self._desk.clock() - since) < _ECHO for since in (tried_at, self._started_at))
            if may_be_told and not is_unchanged:
                raise Outage("Chatwoot has not yet shown whether a message arrived.")
            return False

        return self._posts.has_arrived(delivery.thread_id, delivery.id, is_there)


def as_text(text: str) -> str:
    """Chatwoot also reads Markdown, in which a customer's words could pose as a link or mention someone."""
    return re.sub(r"\](?=[(:\[])|<(?=[A-Za-z/!])", "\\g<0>\u200b", with_templates_escaped(text))
