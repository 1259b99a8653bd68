"""What the remote model is shown, and how many tokens that takes.

    python -m benchmarks.reader KNOWLEDGE CASES.jsonl [--sections N] [--tokenizer TOKENIZER.json]

The cases are those of `tierone eval`, and its `plain` and `detail` ones are asked. The real client talks to the
stand-in, which rewrites no question and writes by repeating its first section.
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

from tokenizers import Tokenizer

from tests.groq.stand_in import StandIn
from tierone import Desk, Inquiry, Settings
from tierone.desk.runtime.scratch import read_answer_cases
from tierone.domain.learning.eval_cases import holds_any
from tierone.models.remote.token_budget import tokens

# What a chat template adds round the messages of one call.
_FRAME = 80


def measure(knowledge: Path, cases: Path, sections: int, count: Callable[[str], int]) -> dict:
    turns = [case.turns[0] for case in read_answer_cases(cases, {}) if case.kind in ("plain", "detail")]
    shown, answered = [], []
    with tempfile.TemporaryDirectory() as home, StandIn() as groq:
        settings = Settings(**groq.settings, model_sections=sections, turn_deadline_seconds=120)
        with Desk(settings.for_scratch(Path(home))) as desk:
            desk.ingest(knowledge)
            for number, turn in enumerate(turns):
                groq.calls.clear()
                desk.ask(Inquiry(email=f"reader{number}@example.com", text=turn.text, verified=True))
                texts = [text for call in groq.calls for text in call.data.get("sections", {}).values()]
                shown.append((len(texts), all(any(holds_any(text, need.any) for text in texts) for need in turn.needs)))
                if groq.kinds == ["classify", "draft", "evaluate"]:
                    answered.append(list(groq.calls))

    def of_a_turn(size: Callable) -> float:
        return median(sum(map(size, calls)) for calls in answered)

    return {
        "questions": len(turns),
        "shown_the_answer": round(mean(holds for _, holds in shown), 3),
        "median_sections": median(number for number, _ in shown),
        "answered_in_three_calls": len(answered),
        "median_characters": of_a_turn(lambda call: len(call.sent)),
        "median_tokens_sent": of_a_turn(lambda call: count(call.sent) + _FRAME),
        "median_tokens_received": of_a_turn(lambda call: count(call.answer)),
        "median_tokens_reserved": of_a_turn(lambda call: call.body["max_tokens"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("knowledge", type=Path)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--sections", type=int, default=12)
    parser.add_argument("--tokenizer", help="Without one, tokens are estimated.")
    given = parser.parse_args()
    tokenizer = Tokenizer.from_file(given.tokenizer).compile() if given.tokenizer else None
    count = (lambda text: len(tokenizer.encode(text).ids)) if tokenizer else tokens
    print(json.dumps(measure(given.knowledge, given.cases, given.sections, count), indent=2))


if __name__ == "__main__":
    main()
