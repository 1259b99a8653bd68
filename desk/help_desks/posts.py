"""What is to be posted in a thread, and the record of posts that keeps a retry from doubling one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from tierone.desk.runtime.engine import Engine
from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.inquiry import Priority, Reply
from tierone.domain.conversation.replies import label_of
from tierone.domain.conversation.trace import Trace
from tierone.domain.errors import NotFound, NotTaken, Refused
from tierone.domain.text import clip
from tierone.stores.conversations import issues, messages
from tierone.stores.escalation import notes, tickets
from tierone.stores.help_desks import events, threads
from tierone.stores.help_desks.thread_tables import ThreadRow
from tierone.stores.learning import reviews
from tierone.stores.sql.tables import TicketRow

_CHOICE_LENGTH = 300


@dataclass(frozen=True)
class Post:
    text: str
    public: bool
    choices: list[str] = field(default_factory=list)
    """Each is what the customer would write to pick it. The last declines the others."""
    solves: bool = False
    """The customer has said that all is well."""
    with_staff: bool = False


@dataclass(frozen=True)
class Routing:
    """Where a hand-off goes. It is empty if staff have the thread already, or there is no ticket."""

    team: str | None = None
    priority: Priority | None = None
    labels: list[str] = field(default_factory=list)


class Posts:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db

    def thread(self, thread_id: str) -> ThreadRow:
        with self._db.read() as session:
            return threads.get(session, thread_id)

    def message(self, thread_id: str, event: str, subject_id: str, staff_wrote: bool = False) -> Post | None:
        """For any event but a hand-off. The answer of a turn is dropped if staff have stepped in since."""
        with self._db.write() as session:
            if event == "thread.review":
                link = self._link(reviews.get(session, subject_id).issue_id)
                return Post(f"Tierone's answer above was drawn for a review: {link}", public=False) if link else None
            if event == "thread.note":
                note = notes.get(session, int(subject_id))
                return Post(" ".join([note.text, self._link(note.issue_id)]).strip(), public=False)
            if not (row := messages.find(session, subject_id)):
                raise NotFound("This reply has been erased.")
            thread = threads.get(session, thread_id)
            if not (turn := threads.turn_of(session, row)):
                return Post(row.text, public=True, with_staff=thread.silent)
            if staff_wrote or thread.taken or thread.status == "closed":
                threads.retract_reply(session, row)
                return None
            reply, language = Reply.model_validate(turn.reply), Trace.model_validate(turn.trace).language
            issue = issues.get(session, row.issue_id) if row.issue_id else None
            offered = reply.suggestions if reply.type == "clarification" and row.channel == "chat" else []
            choices = [f"{number}. {label_of(one)}"[:_CHOICE_LENGTH] for number, one in enumerate(offered, 1)]
            decline = [self._engine.policy.voice.say("none_of_these", language)] if choices else []
            is_last_word = reply.type == "acknowledgement" and not threads.has_written_since(session, turn.message)
            is_thanked = is_last_word and issue and issue.resolved_by == "customer"
            solves = bool(is_thanked and issue and issue.status == "resolved" and not thread.silent)
            return Post(row.text, True, [*choices, *decline], solves, with_staff=thread.silent)

    def hand_off(self, thread_id: str, ticket_id: str) -> tuple[Post | None, Routing] | None:
        """Nothing, if staff have closed the thread or given it back meanwhile."""
        with self._db.read() as session:
            if not (thread := threads.get(session, thread_id)).silent:
                return None
            if not (
                ticket := next((one for one in threads.open_tickets(session, thread_id) if one.id == ticket_id), None)
            ):
                return None, Routing()
            note = Post(self._note(ticket), public=False) if thread.wants_note else None
            routing = Routing(ticket.team, ticket.priority, ["tierone", ticket.category])
            return note, Routing() if thread.taken else routing

    def noted(self, thread_id: str) -> None:
        with self._db.write() as session:
            threads.get(session, thread_id).wants_note = False

    def has_arrived(self, thread_id: str, step: str, is_there: Callable[[ThreadRow, datetime], bool]) -> bool:
        """Whether an earlier try made this post. `is_there` is asked only if that try's outcome is unknown."""
        if (thread := self.thread(thread_id)).step != step:
            return False
        if thread.step_at and not is_there(thread, thread.step_at):
            return False
        with self._db.write() as session:
            row = threads.get(session, thread_id)
            row.step_at, row.posted_up_to = None, max(row.posted_up_to, row.seen_up_to)
        return True

    @contextmanager
    def posting(self, thread_id: str, step: str) -> Iterator[list[int]]:
        """The caller posts, and adds the post's id to the list if the help desk gives one."""
        with self._db.write() as session:
            row = threads.get(session, thread_id)
            row.step, row.step_at, row.posted_up_to = step, session.now, max(row.posted_up_to, row.seen_up_to)
        made: list[int] = []
        try:
            yield made
        except (NotTaken, Refused):
            with self._db.write() as session:
                threads.get(session, thread_id).step = None
            raise
        with self._db.write() as session:
            row = threads.get(session, thread_id)
            row.step_at, row.posted_up_to = None, max([row.posted_up_to, *made])

    def refused(self, thread_id: str, message_id: str) -> None:
        """The help desk will never take this reply, so a person must look."""
        with self._db.write() as session:
            if (row := messages.find(session, message_id)) and row.role == "agent":
                threads.retract_reply(session, row)
            threads.call_staff(session, thread_id)

    def move_to_own_queue(self, thread_id: str) -> None:
        """The help desk will never take the hand-off, so it goes into our own queue."""
        with self._db.write() as session:
            for ticket in threads.open_tickets(session, thread_id):
                tickets.keep_in(tickets.locked(session, ticket.id), None)

    def has_had(self, thread_id: str, key: str) -> bool:
        with self._db.read() as session:
            return events.is_settled(session, thread_id, key)

    def _note(self, ticket: TicketRow) -> str:
        parts = []
        for one in tickets.ticket_of(ticket).issues:
            draft: Draft | None = one.draft if one.draft and (one.draft.score or one.draft.unsupported) else None
            parts += [one.note] if one.note else [f'Wants: "{clip(one.inquiry, 400)}"']
            if draft and draft.unsupported:
                parts.append(f"This draft was stopped ({'; '.join(draft.unsupported)}):\n{draft.text}")
            elif draft:
                parts.append(f"Draft, {int((draft.confidence or 0) * 100)}% sure:\n{draft.text}")
        link = self._link(ticket.issue_id)
        return "\n\n".join([*parts, *([f"In Tierone: {link}"] if link else [])])

    def _link(self, issue_id: str) -> str:
        base = self._engine.settings.public_url
        return f"{base.rstrip('/')}/console/issues/{issue_id}" if base else ""
