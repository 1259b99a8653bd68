"""Putting questions to a scratch desk: as it is, or in a replay, with staff who teach it as it goes."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from tierone.desk.admin.past_tickets import category_named
from tierone.desk.runtime.scratch import Scratch
from tierone.domain.conversation.inquiry import Inquiry, Reply
from tierone.domain.errors import Refused
from tierone.domain.learning.eval_cases import Question
from tierone.domain.learning.loading import PastTicket
from tierone.domain.learning.teaching import Judgement
from tierone.domain.progress import report_progress
from tierone.domain.records.tickets import Resolution
from tierone.evals.results import Result

Case = Question | PastTicket

STAFF = "evaluation"
_LEARN_EVERY, _FEWEST_ROUNDS = 100, 5


def new_address() -> str:
    """Of a customer with no history."""
    return f"{uuid4().int}@evaluation.example"


def check(scratch: Scratch, cases: Sequence[Case]) -> None:
    """Before a long run: a label that names nothing would only count as the agent's mistake."""
    desk, start = scratch.desk, scratch.clock.now
    if not (known := {source.id for source in desk.knowledge.titles()}):
        raise Refused("There is no knowledge to answer from. Load it with `tierone ingest`, or pass --knowledge.")
    scratch.clock.now = datetime.now(UTC)
    desk.past.check([case for case in cases if isinstance(case, PastTicket)])
    scratch.clock.now = start
    for case in cases:
        if unknown := [key for key in case.source_ids or [] if key not in known]:
            raise Refused(f"{case.place}: there is no source {', '.join(unknown)}")


def run(scratch: Scratch, cases: Sequence[Case], *, staffed: bool) -> list[Result]:
    """Each result is from before the agent learned anything from that case."""
    results, learn_every = [], min(_LEARN_EVERY, max(len(cases) // _FEWEST_ROUNDS, 1))
    for number, case in enumerate(cases, 1):
        reply = _ask(scratch, case)
        results.append(Result.of(case, category_named(case.category, scratch.desk.settings), reply))
        if staffed:
            _play_staff(scratch, reply, results[-1])
            if number % learn_every == 0 or number == len(cases):
                scratch.learn()
        report_progress("Replaying" if staffed else "Asking", number, len(cases))
    return results


def _ask(scratch: Scratch, case: Case) -> Reply:
    if isinstance(case, PastTicket):
        email, scratch.clock.now = case.email or new_address(), case.created_at
    else:
        email, scratch.clock.now = new_address(), scratch.clock.now + timedelta(seconds=1)
    return scratch.desk.ask(Inquiry(email=email, text=case.text, channel=case.channel, verified=True))


def _play_staff(scratch: Scratch, reply: Reply, result: Result) -> None:
    """They see what real staff would: the tickets, and the answers drawn for review. No other mistake is reported."""
    desk, named = scratch.desk, result.expected_sources
    if reply.ticket_id:
        resolution = Resolution(response=result.staff_response, source_ids=named, category=result.expected_category)
        desk.queue.resolve(reply.ticket_id, resolution, STAFF)
    if reply.review_id and result.right is not None:
        desk.teaching.judge(reply.review_id, Judgement(correct=result.right, source_ids=named))
