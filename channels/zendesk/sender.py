"""Updating tickets in Zendesk, never over what staff have done."""

from collections.abc import Collection
from contextlib import suppress
from html import escape

from tierone.channels.help_desk import with_templates_escaped
from tierone.channels.zendesk import tickets
from tierone.channels.zendesk.client import Client, Gone, Record, UpdateConflict
from tierone.desk.desk import Desk
from tierone.desk.help_desks.posts import Post, Routing
from tierone.desk.runtime.deliveries import Delivery
from tierone.domain.conversation.entities import split_at_links
from tierone.domain.errors import Outage, Refused
from tierone.domain.records.help_desks import CHANGED, ThreadEvent

_TRIES = 3
_PRIORITIES = {"low": "low", "medium": "normal", "high": "high", "urgent": "urgent"}


class ZendeskSender:
    name, in_order = "zendesk", False
    events: Collection[str] = ()

    def __init__(self, desk: Desk) -> None:
        self._desk, self._posts, self._client = desk, desk.posts, Client(desk.settings, desk.http, desk.clock)

    def send(self, delivery: Delivery) -> None:
        try:
            with self._desk.connections.calling(self.name):
                for _ in range(_TRIES):
                    with suppress(UpdateConflict):
                        return self._send(delivery)
                raise Outage("A ticket keeps changing.")
        except Gone:
            url = f"{self._client.base}/agent/tickets/{delivery.lane}"
            self._desk.threads.store([ThreadEvent(thread_id=delivery.thread_id, key="gone", url=url, status="closed")])
            self._desk.threads.apply(delivery.thread_id)

    def _send(self, delivery: Delivery) -> None:
        reading = tickets.read(self._desk, self._client, delivery.lane)
        self._desk.threads.store(reading.events)
        if delivery.event == CHANGED or not reading.events:
            return
        self._desk.threads.apply(delivery.thread_id)
        has_arrived = self._posts.has_arrived(
            delivery.thread_id, delivery.id, lambda thread, _: thread.seen_up_to > thread.posted_up_to
        )
        if delivery.event == "thread.hand_off":
            self._hand_off(delivery, reading.ticket, has_arrived=has_arrived)
        elif not has_arrived:
            self._reply(delivery, reading.ticket)

    def _reply(self, delivery: Delivery, ticket: Record) -> None:
        post = self._posts.message(delivery.thread_id, delivery.event, delivery.subject_id)
        if not post or ticket["status"] == "closed":
            return
        is_staffs = post.with_staff or not post.public or ticket["status"] == "solved"
        waiting: Record = {} if is_staffs else {"status": "pending", "tags": _tags(ticket, ["tierone"])}
        # Solving is refused while a required field is empty.
        wanted = [waiting | {"status": "solved"}] * post.solves + [waiting]
        if not self._update(delivery, ticket, post, wanted) and post.public:
            self._posts.refused(delivery.thread_id, delivery.subject_id)

    def _hand_off(self, delivery: Delivery, ticket: Record, *, has_arrived: bool) -> None:
        if not (found := self._posts.hand_off(delivery.thread_id, delivery.subject_id)):
            return
        note, routing = found
        is_taken = self._posts.thread(delivery.thread_id).taken
        opened: Record = {"status": "open"} if ticket["status"] == "pending" and not is_taken else {}
        wanted = [opened | self._routed(ticket, routing), opened]
        if not has_arrived and (note or opened) and not self._update(delivery, ticket, note, wanted):
            self._posts.move_to_own_queue(delivery.thread_id)
        if note:
            self._posts.noted(delivery.thread_id)

    def _routed(self, ticket: Record, routing: Routing) -> Record:
        """A priority is never lowered."""
        if not routing.priority:
            return {}
        known, ours = [None, *_PRIORITIES.values()], _PRIORITIES[routing.priority]
        group = self._desk.settings.zendesk_groups.get(routing.team or "")
        tags = _tags(ticket, [*routing.labels, "tierone_hand_off"])
        fields = {"status": "open", "tags": tags, "priority": max(ours, ticket.get("priority"), key=known.index)}
        return fields | ({"group_id": group} if group else {})

    def _update(self, delivery: Delivery, ticket: Record, post: Post | None, wanted: list[Record]) -> bool:
        """With the first set of fields that Zendesk takes. False if it takes none."""
        comment = {"comment": {"html_body": as_html(post.text), "public": post.public}} if post else {}
        for fields in wanted:
            change = comment | fields | {"safe_update": True, "updated_stamp": ticket["updated_at"]}
            try:
                with self._posts.posting(delivery.thread_id, delivery.id):
                    self._client.call("PUT", f"/tickets/{delivery.lane}", {"ticket": change})
            except (UpdateConflict, Gone):
                raise
            except Refused:
                continue
            return True
        return False


def _tags(ticket: Record, ours: list[str]) -> list[str]:
    return list(dict.fromkeys([*(ticket.get("tags") or []), *ours]))


def as_html(text: str) -> str:
    def linked(paragraph: str) -> str:
        parts = map(escape, split_at_links(paragraph))
        return "".join(f'<a href="{one}">{one}</a>' if odd % 2 else one for odd, one in enumerate(parts))

    return "".join(f"<p>{linked(one)}</p>".replace("\n", "<br>") for one in with_templates_escaped(text).split("\n\n"))
