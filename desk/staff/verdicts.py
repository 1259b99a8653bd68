"""Undoing what staff taught, and looking again at what a customer has disputed."""

from tierone.desk.runtime.engine import Engine
from tierone.desk.runtime.learning import Learning
from tierone.desk.staff.queue import judge_ticket
from tierone.domain.errors import Conflict
from tierone.domain.learning.teaching import Dispute, Proposal, Review
from tierone.domain.records.tickets import Ticket, TicketVerdict
from tierone.stores.conversations import issues
from tierone.stores.escalation import tickets
from tierone.stores.learning import lessons, proposals, reviews
from tierone.stores.sql.tables import ReviewRow, TicketRow


class Verdicts:
    def __init__(self, engine: Engine, learning: Learning) -> None:
        self._engine, self._db, self._learning = engine, engine.db, learning

    def latest(self, limit: int) -> tuple[list[Review], list[Proposal]]:
        with self._db.read() as session:
            return reviews.judged(session, limit), proposals.decided(session, limit)

    def of_issue(self, issue_id: str) -> tuple[list[Review], list[Proposal]]:
        with self._db.read() as session:
            judged = [reviews.review_of(row) for row in reviews.of_issue(session, issue_id) if row.correct is not None]
            decided = [row for row in proposals.of_issue(session, issue_id) if row.status != "pending"]
            return judged, [*map(proposals.proposal_of, decided)]

    def undo_review(self, review_id: str) -> Review:
        """It waits for a verdict again."""
        with self._db.write() as session:
            row = reviews.get(session, review_id)
            issues.locked(session, row.issue_id).lessons_due += 1
            _clear_review(row)
            review = reviews.review_of(row)
        self._learning.learn_from([review.issue_id])
        return review

    def undo_proposal(self, proposal_id: str) -> Proposal:
        """It waits for a decision again. The source that it became is deleted."""
        with self._engine.storage.locks.hold("knowledge"), self._db.write() as session:
            issues.locked(session, proposals.get(session, proposal_id).issue_id)
            issues.relearn(session, proposals.decide(session, row := proposals.get(session, proposal_id), "pending"))
            proposal = proposals.proposal_of(row)
        self._learned([proposal.issue_id])
        return proposal

    def correct_ticket(self, ticket_id: str, verdict: TicketVerdict | None) -> Ticket:
        """Replaces what staff said answers a resolved ticket or, given nothing, withdraws it."""
        if verdict:
            self._engine.require_sections(verdict, *verdict.issues.values())
        with self._db.write() as session:
            if (row := tickets.locked(session, ticket_id)).status != "resolved":
                raise Conflict("This ticket is open, so it has no verdict.")
            for part in [row, *row.joined]:
                _clear_ticket(part)
                issues.locked(session, part.issue_id).lessons_due += 1
            if verdict:
                judge_ticket(session, row, verdict)
            ticket = tickets.ticket_of(row)
        self._learned([one.issue_id for one in ticket.issues])
        return ticket

    def disputes(self, limit: int) -> list[Dispute]:
        with self._db.read() as session:
            return lessons.disputes(session, limit)

    def settle(self, issue_id: str, *, keep: bool) -> None:
        with self._engine.storage.locks.hold("knowledge"), self._db.write() as session:
            if not (issue := issues.locked(session, issue_id)).disputed_at:
                raise Conflict("A colleague has settled this already, or the customer has changed their mind.")
            issue.disputed_at, issue.lessons_due = None, issue.lessons_due + 1
            if not keep:
                for proposal in proposals.of_issue(session, issue_id):
                    if proposal.status == "approved":
                        issues.relearn(session, proposals.decide(session, proposal, "withdrawn"))
                for review in reviews.of_issue(session, issue_id):
                    if review.correct:
                        _clear_review(review)
                if ticket := tickets.latest(session, issue_id):
                    _clear_ticket(ticket)
        self._learned([issue_id])

    def _learned(self, issue_ids: list[str]) -> None:
        """The learner must not find the reply in a source that has just been deleted."""
        self._engine.catch_up()
        self._learning.learn_from(issue_ids)


def _clear_review(row: ReviewRow) -> None:
    row.correct = row.source_ids = row.section_ids = row.rescored = row.judged_at = None


def _clear_ticket(row: TicketRow) -> None:
    row.successful = row.source_ids = row.section_ids = row.draft_correct = row.rescored = None
