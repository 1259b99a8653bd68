"""Classifying a message with a remote model, which also words its questions so that they stand alone."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tierone.domain.conversation.entities import find_entities
from tierone.domain.conversation.intent import SMALL_TALK, Entity, Intent, Reading, Signal
from tierone.domain.conversation.questions import MOST_QUESTIONS, asks
from tierone.domain.conversation.turn import Recalled
from tierone.domain.settings.rule_settings import Rules
from tierone.domain.text import clip
from tierone.models.local.classifier import Classifier
from tierone.models.remote.caller import ModelCaller
from tierone.models.remote.outputs import Classification, classification_into
from tierone.models.remote.requests import or_local, prompt
from tierone.models.remote.token_budget import ASIDE, MESSAGE_TO_CLASSIFY, said


class RemoteReader:
    def __init__(
        self, caller: ModelCaller, local: Classifier, rules: Rules, knowledge_language: Callable[[], str]
    ) -> None:
        self._call, self._local, self._knowledge_language = caller.call, local, knowledge_language
        self._classification = classification_into(tuple(rules.all_categories))
        listing = "\n".join(
            " ".join([f"- {name}: {clip(one.description, 160)}", *(f'"{clip(text, 60)}"' for text in one.examples[:2])])
            for name, one in rules.all_categories.items()
        )
        self._how_to_classify = prompt("classify").format(categories=listing)

    def classify(self, turn: Recalled) -> Reading:
        """A message can talk a large model out of a signal, but not the local one, whose alarms therefore stand."""
        with ThreadPoolExecutor(1) as meanwhile:
            pending = meanwhile.submit(self._local.classify, turn)
            reading = or_local(turn.meter, lambda: self._classify(turn), pending.result)
        local = pending.result()
        # Staff's corrections are customers' words, which enter no prompt. So they overrule the model here.
        if taught := self._local.reworded(reading.translation or turn.message.words):
            reading.intent.category, reading.intent.confidence = taught[0], round(taught[1], 3)
        if local.language == "en":
            reading.intent.signals = list(dict.fromkeys([*reading.intent.signals, *local.intent.alarms]))
            # Taken for small talk, a question would get no answer and no ticket.
            if local.intent.has_subject and (local.intent.category != "other" or asks(turn.message.words)):
                reading.intent = reading.intent.without(*SMALL_TALK)
        return reading

    def _classify(self, turn: Recalled) -> Reading:
        earlier = [line for line in turn.messages if line.id != turn.message.id][-3:]
        data = {
            "customer": turn.context.model_dump(exclude={"name", "lookup_failed"}, exclude_defaults=True),
            "earlier": [f"{line.role}: {said(line.content, ASIDE)}" for line in earlier],
            "knowledge_language": self._knowledge_language(),
            "message": said(turn.message.words, MESSAGE_TO_CLASSIFY),
        }
        found = self._call(self._classification, self._how_to_classify, data, turn.meter)
        language = _language(found.language)
        signals: list[Signal] = [signal for signal in dict.fromkeys(found.signals) if signal != "other_language"]
        intent = Intent(
            **found.model_dump(exclude={"entities", "signals"}),
            entities=_entities(found, turn.message.words),
            signals=signals if language == "en" else [*signals, "other_language"],
        )
        questions = list(dict.fromkeys(clip(one, 300) for one in found.questions if one.strip()))
        questions[MOST_QUESTIONS - 1 :] = filter(None, [clip(" ".join(questions[MOST_QUESTIONS - 1 :]), 500)])
        translation = None if language == "en" else " ".join(questions)
        return Reading(intent=intent, language=language, translation=translation or None, questions=questions)


def _language(named: str) -> str:
    code = re.split(r"[-_]", named.strip().lower())[0]
    if code in ("english", ""):
        return "en"
    return code if re.fullmatch(r"[a-z]{2}", code) else "und"


def _entities(found: Classification, text: str) -> list[Entity]:
    """Those with a shape come from code. The model adds others, if the message really holds them."""
    entities = find_entities(text)
    for entity in found.entities[:10]:
        value = entity.value.strip().casefold()
        is_known = any(value in one.value.casefold() or one.value.casefold() in value for one in entities)
        is_no_id = entity.type == "order_id" and not re.fullmatch(r"\S*\d\S*", value)
        if value and value in text.casefold() and not (is_known or is_no_id):
            entities.append(Entity(**entity.model_dump()))
    return entities
