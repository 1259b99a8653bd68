"""Reviews, proposals and knowledge gaps."""

from tierone.desk.runtime.engine import Engine
from tierone.desk.runtime.learning import Learning
from tierone.desk.staff.gaps import Gaps
from tierone.domain.conversation.drafts import Draft, Passage
from tierone.domain.errors import Conflict, Refused
from tierone.domain.learning.personal_details import PLACEHOLDER, without_placeholders
from tierone.domain.learning.sources import Source
from tierone.domain.learning.teaching import Approval, FilledGap, Gap, Judgement, Proposal, Review
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.knowledge.learning.reuse import title_of
from tierone.stores.conversations import issues
from tierone.stores.knowledge import sources
from tierone.stores.learning import proposals, reviews
from tierone.stores.sql.tables import ProposalRow


class Teaching:
    def __init__(self, engine: Engine, learning: Learning) -> None:
        self._engine, self._db, self._learning = engine, engine.db, learning
        self._gaps = Gaps(engine, learning)

    def reviews(self, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Review]:
        """Those still to be judged, the oldest first."""
        with self._db.read() as session:
            return reviews.waiting(session, cursor, limit)

    def nearest(self, review_id: str) -> list[Passage]:
        """The sections that came next after the one that was sent."""
        with self._db.read() as session:
            stored = reviews.get(session, review_id).nearest or []
        return [*filter(None, map(self._engine.sections.section, stored))]

    def judge(self, review_id: str, judgement: Judgement, *, once: bool = False) -> Review:
        """A second verdict replaces the first, unless it is to be given only `once`."""
        self._engine.require_sections(judgement)
        with self._db.write() as session:
            row, named = reviews.get(session, review_id), judgement.source_ids
            issue = issues.locked(session, row.issue_id)
            session.refresh(row)
            if once and row.correct is not None:
                raise Conflict(
                    f"This answer is marked as {'right' if row.correct else 'wrong'} already. Reload the page."
                )
            sources.require(session, named)
            if judgement.correct and named == [] and Draft.model_validate(row.draft).source_id:
                raise Refused("An answer cannot be correct if no source answers the question: leave source_ids out.")
            row.correct, row.source_ids, row.rescored = judgement.correct, named, None
            row.section_ids, row.judged_at = judgement.section_ids, session.now
            issue.lessons_due += 1
            review = reviews.review_of(row)
        self._learning.learn_from([review.issue_id])
        return review

    def proposals(self, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Proposal]:
        with self._db.read() as session:
            return proposals.pending(session, cursor, limit)

    def approve(self, proposal_id: str, approval: Approval, *, once: bool = False) -> Proposal:
        """It becomes a source, with the customer's question as its first example."""
        with self._engine.storage.locks.hold("knowledge"):
            with self._db.read() as session:
                row = proposals.get(session, proposal_id)
            source = _approved(row, approval)
            [analysis] = self._engine.library.index.add([source])
            with self._db.write() as session:
                issues.locked(session, row.issue_id)
                row = proposals.get(session, proposal_id)
                if row.status == "pending":
                    sources.save(session, source, analysis.model_dump())
                    issues.relearn(session, proposals.decide(session, row, "approved", source.id))
                elif once or row.status != "approved":
                    raise Conflict(f"This proposal is {row.status} already, so your version was not saved.")
        self._learning.learn_from([row.issue_id])
        self._engine.catch_up()
        return proposals.proposal_of(row)

    def reject(self, proposal_id: str) -> Proposal:
        with self._db.write() as session:
            issues.locked(session, proposals.get(session, proposal_id).issue_id)
            row = proposals.get(session, proposal_id)
            if row.status == "approved":
                raise Conflict(f"This proposal is approved already. Delete the source {row.source_id} instead.")
            issues.relearn(session, proposals.decide(session, row, "rejected"))
        self._learning.learn_from([row.issue_id])
        return proposals.proposal_of(row)

    def gaps(self, limit: int = 50) -> list[Gap]:
        return self._gaps.listed(limit)

    def fill_gap(self, question: str, source_id: str) -> FilledGap:
        return self._gaps.fill(question, source_id)

    def filled_gaps(self, limit: int) -> list[FilledGap]:
        """The latest first."""
        return self._gaps.filled()[:limit]

    def undo_gap(self, issue_id: str) -> FilledGap:
        return self._gaps.undo(issue_id)


def _approved(row: ProposalRow, approval: Approval) -> Source:
    """A title that was made from the reply is made again from the text as it is approved."""
    if not (text := without_placeholders(approval.text or row.text)):
        raise Refused("Every sentence of it has a placeholder such as [name]. Write it without them.")
    own_title = approval.title if approval.title != row.title else None
    title = own_title if own_title and not PLACEHOLDER.search(own_title) else title_of(text)
    return Source(id=f"resolution-{row.id}", title=title, text=text, type="resolution")
