"""Learning from a team's past tickets."""

import re
import time
import unicodedata
import uuid
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from tierone.desk.runtime.commands import command
from tierone.desk.runtime.engine import Engine
from tierone.desk.runtime.learning import Learning
from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.entities import LINK
from tierone.domain.conversation.intent import Intent, Reading
from tierone.domain.conversation.issues import QUESTION_LENGTH, Issue, with_message
from tierone.domain.conversation.quoting import quotation
from tierone.domain.conversation.turn import HandOff
from tierone.domain.errors import Refused
from tierone.domain.learning.lessons import labels
from tierone.domain.learning.loading import DateOrder, Imported, PastTicket
from tierone.domain.learning.sources import source_of_section
from tierone.domain.policy.budget import Judged
from tierone.domain.progress import report_progress
from tierone.domain.settings.rule_settings import Rules
from tierone.knowledge.ingest.exports.reading import is_export, read_export
from tierone.knowledge.ingest.rows.past_tickets import read_past_tickets
from tierone.knowledge.learning.hindcast import PastDraft, hindcast, scores_of
from tierone.knowledge.learning.quotations import QuotationIndex, sections_in
from tierone.stores.conversations import customers, erased, issues, messages
from tierone.stores.escalation import tickets
from tierone.stores.knowledge import sources
from tierone.stores.learning import lessons, reviews
from tierone.stores.sql import shared
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import IssueRow, TicketRow

# The latest tickets go through the learner, which takes its time over each. Older ones teach only by their labels.
_STUDIED = 2_000
# An hour's work.
_MOST_REVIEWS = 120
_BATCH, _PAUSE_SECONDS, _MOST_LINKED = 50, 0.02, 5
# A link that so many replies have is part of a signature.
_BOILERPLATE, _FEWEST_REPLIES = 0.5, 50


def read_tickets(
    path: Path, columns: Mapping[str, str], date_order: DateOrder | None, tell: Callable[[str], object]
) -> list[PastTicket]:
    """From an export or a table, in date order. `columns` gives a table's own name for a field."""
    if "response" not in columns and is_export(path):
        return read_export(path, date_order, tell)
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
        """All are checked before any is stored. A ticket whose id has been loaded before is left as it is."""
        engine = self._engine
        with engine.storage.locks.hold("import"):
            engine.refit()
            with self._db.read() as session:
                new = sorted(_unknown(session, past), key=lambda ticket: ticket.created_at)
            self.check(new)
            new, now = self.labelled(new), self._db.clock()
            cases = [
                Judged(_issue_id(one), one.text[:QUESTION_LENGTH], one.source_ids, now, one.section_ids or ())
                for one in new
            ]
            drafts = hindcast(engine.library, engine.sections, cases, learned=False)
            drawn = self._drawn(cases, drafts)
            for start in range(0, len(new), _BATCH):
                batch, studied = new[start : start + _BATCH], start + _BATCH > len(new) - _STUDIED
                opened = self._issues(batch, studied=studied)
                with self._db.write() as session:
                    # The rows that others refer to come first, so that the rest can be inserted together.
                    saved = [_save_issue(session, *one, studied=studied) for one in zip(batch, opened, strict=True)]
                    rows = [self._store(session, *one) for one in zip(batch, opened, saved, strict=True)]
                    for row, issue in zip(rows, opened, strict=True):
                        if issue.id in drafts:
                            self._keep_draft(session, row, issue, drafts[issue.id], drawn.get(issue.id))
                report_progress("Storing tickets", start + len(batch), len(new))
                # Or the next batch could take the database before a customer who is waiting for it.
                time.sleep(_PAUSE_SECONDS)
            with self._db.write() as session:
                shared.changed(session, "lessons")
        self._learning.finish()
        return Imported(added=len(new), known=len(past) - len(new), verdicts=len(scores_of(drafts)), reviews=len(drawn))

    def labelled(self, past: Sequence[PastTicket]) -> list[PastTicket]:
        """A ticket that names no source is labelled with what its response links or quotes."""
        library, unlabelled = self._engine.library, [one for one in past if one.source_ids is None and one.response]
        counts = Counter(link for one in unlabelled for link in {*LINK.findall(one.response or "")})
        usual = {link for link, count in counts.items() if count > max(_BOILERPLATE * len(unlabelled), _FEWEST_REPLIES)}
        with self._db.read() as session:
            held = sources.rows(session, list(sources.digests(session))) if unlabelled else []
            index = QuotationIndex([sources.source_of(row) for row in held])
            linked = {link: sources.linked_by(session, [link]) for link in counts.keys() - usual}

        def label(ticket: PastTicket) -> PastTicket:
            if ticket.source_ids is not None or not ticket.response:
                return ticket
            by_link = list(dict.fromkeys(key for link in LINK.findall(ticket.response) for key in linked.get(link, [])))
            articles = filter(None, map(library.article, dict.fromkeys([*by_link, *index.likely(ticket.response)])))
            sections = sections_in(ticket.response, list(articles))
            named = list(dict.fromkeys(map(source_of_section, sections))) or by_link[:_MOST_LINKED]
            return ticket.model_copy(update={"source_ids": named or None, "section_ids": sections or None})

        return [label(ticket) for ticket in past]

    def _drawn(self, cases: Sequence[Judged], drafts: Mapping[str, PastDraft]) -> dict[str, float]:
        """Draws from the drafts that might have been sent and that no label settles. Gives each one's chance."""
        engine = self._engine
        unsettled = [
            case.id
            for case in cases
            if (draft := drafts.get(case.id))
            and draft.correct is None
            and draft.passage.chance >= engine.settings.confidence_line
            and _is_for_the_agent(engine.classifier.read(case.question))
        ]
        with self._db.read() as session:
            count = min(len(unsettled), max(_MOST_REVIEWS - reviews.count_waiting(session), 0))
        return {key: count / len(unsettled) for key in engine.services.random.sample(unsettled, count)}

    def _keep_draft(
        self, session: Transaction, row: TicketRow, issue: Issue, found: PastDraft, chance: float | None
    ) -> None:
        passage, scorer = found.passage, self._engine.policy.scorers["local"]
        if found.correct is not None:
            row.writer, row.score, row.draft_correct, row.scorer = "local", passage.chance, found.correct, scorer
        elif chance:
            text = quotation(passage, issue.question)
            draft = Draft(
                text=text, writer="local", passages=[passage], score=passage.chance, confidence=passage.chance
            )
            reviews.add(session, issue, issue.question, draft, scorer, chance)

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

    def _issues(self, batch: Sequence[PastTicket], *, studied: bool) -> list[Issue]:
        """An old ticket's category only serves reports, so its opening is enough to tell it."""
        rules, classifier, found = self._engine.settings, self._engine.classifier, []
        for ticket, rough in zip(batch, classifier.rough_categories([one.text for one in batch]), strict=True):
            category, at = category_named(ticket.category, rules), ticket.created_at
            category = category or (classifier.read(ticket.text).intent.category if studied else rough)
            opened = Issue(id=_issue_id(ticket), category=category, opened_at=at, last_at=at)
            intent = Intent(category=category, confidence=1)
            found.append(with_message(opened, ticket.text, intent, ticket.channel, at, rules))
        return found

    def _store(self, session: Transaction, ticket: PastTicket, issue: Issue, saved: IssueRow) -> TicketRow:
        team = self._engine.settings.all_categories[issue.category].team
        owner, at, channel = saved.customer_id, ticket.created_at, ticket.channel
        if not saved.lessons_due and ticket.source_ids is not None:
            lessons.add_examples(session, saved, _examples(issue.question, ticket))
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


def _save_issue(session: Transaction, ticket: PastTicket, issue: Issue, *, studied: bool) -> IssueRow:
    # One with no address is a conversation of its own, which is nobody's.
    customer = customers.ensure(session, ticket.email or "", ticket.created_at, None if ticket.email else issue.id)
    customer.mail_name = customer.mail_name if ticket.email else "No address"
    saved = issues.save(session, customer.id, issue.resolved("staff", ticket.created_at))
    saved.imported, saved.lessons_due = True, int(studied)
    return saved


def _issue_id(ticket: PastTicket) -> str:
    """With the address, or else the time, since two help desks may both count their tickets from 1."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"past-ticket:{ticket.email or ticket.created_at}:{ticket.id}"))


def _is_for_the_agent(reading: Reading) -> bool:
    intent = reading.intent
    return reading.language == "en" and not (intent.alarms or intent.is_upset or intent.says("needs_action"))


def _examples(question: str, ticket: PastTicket) -> list[lessons.Example]:
    sections = ticket.section_ids or []
    whole = [key for key in labels(ticket.source_ids) if key not in [*map(source_of_section, sections)]]
    by_section = [lessons.Example("source", source_of_section(key), question, key) for key in sections]
    return [*by_section, *(lessons.Example("source" if key else "gap", key, question) for key in whole)]


def _unknown(session: Transaction, past: Sequence[PastTicket]) -> list[PastTicket]:
    by_id = {_issue_id(ticket): ticket for ticket in past}
    for known in issues.of_ids(session, list(by_id)):
        del by_id[known.id]
    for key in erased.among_imported(session, list(by_id)):
        del by_id[key]
    return list(by_id.values())
