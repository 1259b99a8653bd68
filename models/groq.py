"""The model that writes, on Groq. Whatever a customer wrote passes through `_said` on its way out."""

import re
from functools import cache
from importlib.resources import files
from math import sqrt

from tierone.domain.drafts import Draft, Evaluation, Passage
from tierone.domain.entities import find_entities
from tierone.domain.errors import ModelFailed
from tierone.domain.history import History, plain_summary
from tierone.domain.intent import Entity, Intent, Reading
from tierone.domain.masking import mask_secrets
from tierone.domain.notes import Case, clip, compose_note
from tierone.domain.notices import notice
from tierone.domain.rules import Rules
from tierone.domain.tone import touches
from tierone.domain.turn import Meter, Recalled, Turn
from tierone.models.groq_calls import GroqCaller
from tierone.models.groq_outputs import Answer, Assessment, Classification, Digest, Note
from tierone.models.support import SupportCheck

# These lengths, in characters, keep an answered turn under 4,000 tokens.
_MESSAGE_TO_CLASSIFY, _MESSAGE_TO_ANSWER, _EARLIER_LINE = 1_000, 600, 120
_ALL_SOURCES = 2_000
_MARKUP = re.compile(r"\*\*|`|^#+ | ?[\[【]S\d+(?:, ?S\d+)*[\]】]", re.M)
_MARKDOWN_LINK = re.compile(r"\[([^\]\n]+)\]\((\S+?)\)")


class GroqModel:
    def __init__(self, caller: GroqCaller, support: SupportCheck, rules: Rules) -> None:
        self._call, self._support, self._rules = caller.call, support, rules

    def classify(self, turn: Recalled) -> Reading:
        categories, text = self._rules.all_categories, turn.message.words
        earlier = [line for line in turn.messages if line.id != turn.message.id][-3:]
        data = {
            "customer": turn.context.model_dump(exclude={"name", "lookup_failed"}, exclude_defaults=True),
            "earlier": [f"{line.role}: {_said(line.content, _EARLIER_LINE)}" for line in earlier],
            "message": _said(text, _MESSAGE_TO_CLASSIFY),
        }
        listing = "\n".join(
            " ".join([f"- {name}: {category.description}", *(f'"{clip(one, 60)}"' for one in category.examples[:2])])
            for name, category in categories.items()
        )
        found = self._call(Classification, prompt("classify").format(categories=listing), data, turn.meter)
        if found.category not in categories:
            raise ModelFailed("the model named a category that does not exist")
        entities = {entity.value: entity for entity in find_entities(text)}
        for entity in found.entities[:10]:
            if entity.value and entity.value.casefold() in text.casefold():
                entities.setdefault(entity.value, Entity(**entity.model_dump()))
        intent = Intent(**found.model_dump(exclude={"entities"}), entities=list(entities.values()))
        language = found.language.lower().partition("-")[0]
        if language in ("en", "english", ""):
            return Reading(intent=intent)
        known = re.fullmatch(r"[a-z]{2}", language)
        return Reading(intent=intent, language=language if known else "und", translation=found.english_query[:500])

    def draft(self, turn: Turn) -> Draft | None:
        given = {f"S{number}": passage for number, passage in enumerate(_within_budget(turn.passages), 1)}
        if not (given or turn.facts.confidence or turn.intent.is_upset):
            return None
        data = {
            "message": _question(turn),
            "language": turn.language,
            "tone": [touch.instruction for touch in touches(turn, self._rules)],
            "approaches": [clip(pattern.approach, 120) for pattern in turn.patterns],
            "account_facts": turn.facts.lines,
            "sources": {name: f"{passage.source.title}\n{passage.text}" for name, passage in given.items()},
        }
        answer = self._call(Answer, prompt("draft"), data, turn.meter)
        if set(answer.cited) - given.keys():
            raise ModelFailed("the model cited a source that it was not given")
        if not answer.can_answer and not turn.intent.is_upset:
            return None
        cited = [passage for name, passage in given.items() if name in answer.cited]
        text = _MARKDOWN_LINK.sub(r"\1 (\2)", _MARKUP.sub("", answer.reply)).strip()
        if not text or not (cited or turn.facts.confidence or turn.intent.is_upset):
            raise ModelFailed("the model gave no reply, or cited no source for it")
        return Draft(text=text, writer="groq", passages=cited, score=0.0)

    def check(self, turn: Turn) -> Draft | None:
        if (draft := turn.draft) is None:
            return None
        quoted = [f"{passage.source.title}\n{passage.text}" for passage in draft.passages]
        links = [source.url for source in draft.sources if source.url]
        faults = self._support(draft.text, "\n".join([*quoted, *turn.facts.lines, *links]), turn.language).faults
        if faults:
            return draft.model_copy(update={"unsupported": faults})
        data = {"message": _question(turn), "account_facts": turn.facts.lines, "sources": quoted, "reply": draft.text}
        found = self._call(Assessment, prompt("evaluate"), data, turn.meter)
        faults = [f'"{clip(sentence, 100)}" is not in the sources' for sentence in found.unsupported if sentence]
        faults += ["it claims an action that was not taken"] * found.claims_action
        faults += ["it announces a hand-off"] * found.announces_hand_off
        evaluation = Evaluation(**found.model_dump())
        more = [notice("more", turn.language, url=link) for link in links[:1] if link not in draft.text]
        update = {"text": "\n\n".join([draft.text, *more]), "evaluation": evaluation, "unsupported": faults}
        return draft.model_copy(update=update | {"score": _score(turn, draft, evaluation)})

    def note(self, case: Case, meter: Meter) -> str:
        data = {
            "first_message": _said(case.issue.question, 800),
            "latest_message": _said(case.latest, 800),
            "reasons": list(case.reasons),
            "tried": [f"{attempt.title}{' (did not help)' * attempt.failed}" for attempt in case.issue.attempts[-5:]],
            "account_facts": case.facts,
            "sources": [source.title for source in case.draft.sources] if case.draft else [],
            "approaches": [pattern.approach for pattern in case.patterns],
            "remembered": [_said(memory, 200) for memory in case.memories],
        }
        note = self._call(Note, prompt("note"), data, meter)
        return compose_note(case, clip(note.wants, 600), clip(note.approach, 600))

    def summarise(self, history: History, meter: Meter) -> str:
        issues = [issue.model_copy(update={"question": mask_secrets(issue.question)}) for issue in history.issues]
        data = {
            "issues": plain_summary(History(issues=issues, messages=[])),
            "messages": [
                f"{one.sent_at:%Y-%m-%d} {one.role} by {one.channel}: {_said(one.text, 250)}"
                for one in history.messages[-30:]
            ],
            "remembered": [_said(memory, 200) for memory in history.memories],
        }
        if summary := self._call(Digest, prompt("summarise"), data, meter).summary.strip():
            return summary
        raise ModelFailed("the model gave an empty summary")


@cache
def prompt(name: str) -> str:
    return (files("tierone.models") / "prompts" / f"{name}.md").read_text("utf-8")


def _said(text: str, length: int) -> str:
    """Masked, and with the middle of a long text left out, since people come to the point first or last."""
    text = " ".join(mask_secrets(text).split())
    return text if len(text) <= length else f"{text[: length * 2 // 3]} … {text[-length // 3 :]}"


def _question(turn: Turn) -> str:
    return _said(turn.query if turn.language == "en" else turn.message.words, _MESSAGE_TO_ANSWER)


def _within_budget(passages: list[Passage]) -> list[Passage]:
    """The main passage is never cut, since it may be a list of steps. The others come along while they fit."""
    return [
        one for n, one in enumerate(passages) if not n or sum(len(p.text) for p in passages[: n + 1]) <= _ALL_SOURCES
    ]


def _score(turn: Turn, draft: Draft, evaluation: Evaluation) -> float:
    """The evaluation can lift a draft whose sources were a close call, but not one whose sources were a poor fit."""
    found = max(min(sum(source.relevance for source in draft.sources), 1), turn.facts.confidence)
    substance = min(evaluation.relevance, evaluation.accuracy, sqrt(evaluation.completeness))
    return sqrt(found) * substance * min(1, 2 * evaluation.tone)
