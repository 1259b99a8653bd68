"""The tokens of an answered turn, counted with a real tokenizer.

    python -m benchmarks.tokens TOKENIZER.json

The real client talks to the stand-in, which writes by repeating its first source. The count covers the instructions,
the schemas, the data and the replies. It leaves out the tokens in which a model reasons.
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from tokenizers import Tokenizer

from benchmarks.small_model import QUESTIONS
from tests.groq.stand_in import StandIn
from tierone import Desk, Inquiry, Settings
from tierone.desk.demo.sample_company import SAMPLE, load_sample
from tierone.domain.conversation.drafts import Passage, Pattern
from tierone.models.remote.token_budget import SOURCES, tokens

# What a chat template adds round the messages of one call.
_FRAME = 80
_PADDING = {
    "english": "I bought the tablet for my studies last spring and have used it in every lecture since then. ",
    "numbers": "On 2026-03-14 order QF-20931 (ref 7f3a9c) came to $1,249.50, see https://shop.example/o/20931?x=8. ",
    "russian": "Я купил планшет прошлой весной и с тех пор пользуюсь им на каждой лекции. ",
    "chinese": "我去年春天买了这台平板电脑，从那以后每节课都在用。",
}


def measure(count: Callable[[str], int]) -> dict:
    with tempfile.TemporaryDirectory() as home, StandIn() as groq:
        settings = Settings(**groq.settings, turn_deadline_seconds=120).for_scratch(Path(home))
        with Desk(settings) as desk:
            load_sample(desk)

            def turn(email: str, text: str) -> int | None:
                groq.calls.clear()
                desk.ask(Inquiry(email=email, text=text, verified=True))
                answered = groq.kinds == ["classify", "draft", "evaluate"]
                return sum(count(call.sent) + count(call.answer) + _FRAME for call in groq.calls) if answered else None

            short = sorted(filter(None, (turn(f"q{n}@example.com", text) for n, text in enumerate(QUESTIONS))))
            found = desk.engine.library.passages(QUESTIONS[0], settings)[0]
            with (
                patch.object(desk.engine.library, "passages", return_value=_fullest(found)),
                patch("tierone.stores.learning.patterns.most_successful", return_value=_patterns()),
            ):
                # The second of two turns, so that there is a conversation to send along.
                fullest = {
                    name: [turn(f"{name}@example.com", f"{padding * 100}{QUESTIONS[0]}") for _ in range(2)][-1]
                    for name, padding in _PADDING.items()
                }
    return {
        "short_questions": {"answered": len(short), "median": short[len(short) // 2], "most": short[-1]},
        "fullest": fullest,
    }


def _fullest(found: Passage) -> list[Passage]:
    """A reply of about 150 words, and as much else as the allowance takes."""
    pages = [(SAMPLE / "knowledge" / f"{name}.md").read_text("utf-8") for name in ("shipping", "warranty", "returns")]
    first, more = pages[0].rpartition("---\n")[2], " ".join(pages[1:])
    while tokens(f"{found.source.title}\n{first}{found.source.title}\n{more}") > SOURCES:
        more = more.rpartition(" ")[0]
    return [found.model_copy(update={"text": text}) for text in (first, more)]


def _patterns() -> list[Pattern]:
    return [Pattern(description="", applies_to="", approach=_PADDING["english"] * 5)] * 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokenizer")
    tokenizer = Tokenizer.from_file(parser.parse_args().tokenizer).compile()
    print(json.dumps(measure(lambda text: len(tokenizer.encode(text).ids)), indent=2))


if __name__ == "__main__":
    main()
