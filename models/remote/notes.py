"""Hand-off notes and summaries by a remote model."""

from tierone.domain.conversation.masking import mask_secrets
from tierone.domain.conversation.turn import Meter
from tierone.domain.errors import ModelFailed
from tierone.domain.policy.hand_off_note import Case, compose_note
from tierone.domain.records.history import History, plain_summary
from tierone.domain.text import clip
from tierone.models.remote.caller import ModelCaller
from tierone.models.remote.outputs import Digest, Note
from tierone.models.remote.requests import or_local, prompt
from tierone.models.remote.token_budget import said
from tierone.models.roles import NoteWriter


class RemoteNotes:
    def __init__(self, caller: ModelCaller, local: NoteWriter) -> None:
        self._call, self._local = caller.call, local

    def note(self, case: Case, meter: Meter) -> str:
        return or_local(meter, lambda: self._note(case, meter), lambda: self._local.note(case, meter))

    def summarise(self, history: History, meter: Meter) -> str:
        return or_local(meter, lambda: self._summarise(history, meter), lambda: self._local.summarise(history, meter))

    def _note(self, case: Case, meter: Meter) -> str:
        first, latest = said(case.issue.question, 200), said(case.latest, 200)
        data = {
            "first_message": first,
            "latest_message": latest if latest != first else "",
            "reasons": list(case.reasons),
            "tried": [f"{attempt.title}{' (did not help)' * attempt.failed}" for attempt in case.issue.attempts[-5:]],
            "account_facts": case.facts,
            "sources": [source.title for source in case.draft.sources] if case.draft else [],
            "approaches": [said(pattern.approach, 60) for pattern in case.patterns],
            "remembered": [said(memory, 60) for memory in case.memories],
        }
        note = self._call(Note, prompt("note"), data, meter)
        return compose_note(case, clip(note.wants, 600), clip(note.approach, 600))

    def _summarise(self, history: History, meter: Meter) -> str:
        issues = [issue.model_copy(update={"question": mask_secrets(issue.question)}) for issue in history.issues]
        data = {
            "issues": plain_summary(History(issues=issues, messages=[])),
            "messages": [
                f"{one.sent_at:%Y-%m-%d} {one.role} by {one.channel}: {said(one.text, 60)}"
                for one in history.messages[-30:]
            ],
            "remembered": [said(memory, 60) for memory in history.memories],
        }
        if summary := self._call(Digest, prompt("summarise"), data, meter).summary.strip():
            return summary
        raise ModelFailed("the model gave an empty summary")
