"""Learning from a team's past tickets."""

import re
import unicodedata
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path

from tierone.desk.runtime.commands import command
from tierone.desk.runtime.engine import Engine
from tierone.desk.runtime.learning import Learning
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.issues import Issue, with_message
from tierone.domain.conversation.turn import HandOff
from tierone.domain.errors import Refused
from tierone.domain.learning.loading import DateOrder, Imported, PastTicket
from tierone.domain.policy.budget import Judged
from tierone.domain.progress import report_progress
from tierone.domain.settings.rule_settings import Rules
from tierone.knowledge.ingest.rows.past_tickets import read_past_tickets
from tierone.knowledge.learning.hindcast import hindcast
from tierone.stores.conversations import customers, issues, messages
from tierone.stores.escalation import tickets
from tierone.stores.knowledge import sources
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import TicketRow


def read_table(path: Path, columns: Mapping[str, str], date_order: DateOrder | None) -> list[PastTicket]:
    """From JSON Lines, CSV or Excel, in date order. `columns` gives the file's own name for a field."""
    return read_past_tickets(path, columns, date_order)


def category_named(label: str | None, rules: Rules) -> str | None:
    """Nothing, for a help desk's own label that is no category here."""
    name = "_".join(re.findall(r"\w+", unicodedata.normalize("NFKC", label or "").casefold()))
    return name if name in rules.all_categories else None


class Past:
    def __init__(self, engine: Engine, learning: Learning) -> None:
        self._engine, self._db, self._learning = engine, engine.db, learning

    @command
    def load(self, past: list[PastTicket]) -> Imported:
        """All or none. A ticket whose id has been loaded before is left as it is."""
        with self._engine.storage.locks.hold("import"):
            self._engine.refit()
            with self._db.read() as session:
                new = sorted(_unknown(session, past), key=lambda ticket: ticket.created_at)
            self.check(new)
            cases = []
            for ticket in new:
                cases.append((ticket, self._issue(ticket)))
                report_progress("Reading tickets", len(cases), len(new))
            now = self._db.clock()
            judged = [
                Judged(one.id, one.question, ticket.source_ids, now, ticket.section_ids or ())
                for ticket, one in cases
                if ticket.source_ids is not None
            ]
            verdicts = hindcast(
                self._engine.library, self._engine.sections, judged, self._engine.settings, learned=False
            )
            with self._db.write() as session:
                for number, (ticket, issue) in enumerate(cases, 1):
                    row = self._store(session, ticket, issue)
                    if issue.id in verdicts:
                        row.writer, (row.score, row.draft_correct) = "local", verdicts[issue.id]
                        row.scorer = self._engine.policy.scorers["local"]
                    report_progress("Storing tickets", number, len(new))
        self._learning.finish()
        return Imported(added=len(new), known=len(past) - len(new), verdicts=len(verdicts))

    def check(self, past: Sequence[PastTicket]) -> None:
        """Refuses the first that names an unknown source or is dated in the future."""
        with self._db.read() as session:
            known = sources.digests(session)
        for ticket in past:
            if unknown := [key for key in ticket.source_ids or [] if key not in known]:
                raise Refused(f"{ticket.place}: there is no source {', '.join(unknown)}; ingest it first")
            if unknown := [key for key in ticket.section_ids or [] if not self._engine.sections.section(key)]:
                raise Refused(f"{ticket.place}: there is no section {', '.join(unknown)}")
            if ticket.created_at > session.now:
                raise Refused(f"{ticket.place}: created_at is in the future ({ticket.created_at:%Y-%m-%d %H:%M})")

    def _issue(self, ticket: PastTicket) -> Issue:
        rules, at = self._engine.settings, ticket.created_at
        category = category_named(ticket.category, rules) or self._engine.classifier.read(ticket.text).intent.category
        opened = Issue(id=_issue_id(ticket), category=category, opened_at=at, last_at=at)
        return with_message(opened, ticket.text, Intent(category=category, confidence=1), ticket.channel, at, rules)

    def _store(self, session: Transaction, ticket: PastTicket, issue: Issue) -> TicketRow:
        team = self._engine.settings.all_categories[issue.category].team
        at, channel = ticket.created_at, ticket.channel
        owner = customers.ensure(session, ticket.email, at).id
        issues.save(session, owner, issue.resolved("staff", at)).imported = True
        messages.add(session, owner, "customer", ticket.text, channel, sent_at=at, issue_id=issue.id)
        if ticket.response:
            messages.add(session, owner, "staff", ticket.response, channel, sent_at=at, issue_id=issue.id)
        hand_off = HandOff(reasons={}, priority="low", team=team, inquiry=ticket.text)
        row = tickets.new(owner, issue, hand_off, at)
        row.imported, row.successful, row.resolved_at = True, True, at
        row.response, row.source_ids, row.section_ids = ticket.response, ticket.source_ids, ticket.section_ids
        tickets.move(row, "resolved")
        session.add(row)
        return row


def _issue_id(ticket: PastTicket) -> str:
    """With the address, since two help desks may both count their tickets from 1."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"past-ticket:{ticket.email}:{ticket.id}"))


def _unknown(session: Transaction, past: Sequence[PastTicket]) -> list[PastTicket]:
    by_id = {_issue_id(ticket): ticket for ticket in past}
    for known in issues.of_ids(session, list(by_id)):
        del by_id[known.id]
    return list(by_id.values())
