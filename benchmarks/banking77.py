"""Make a folder of cases from PolyAI's Banking77 (CC BY 4.0), whose `train.csv` has the columns `text` and `category`.

    python -m benchmarks.banking77 train.csv FOLDER

Each category becomes a saved reply with only its title to be found by. The questions are 6,000, drawn at random.
"""

import csv
import json
from pathlib import Path
from random import Random
from typing import TextIO

import click

QUESTIONS = 6_000


def saved_reply(category: str) -> dict:
    title = category.replace("_", " ").capitalize()
    return {"id": category, "type": "faq", "title": title, "text": f"Saved reply: {title}."}


@click.command()
@click.argument("train", type=click.File(encoding="utf-8-sig"))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(train: TextIO, folder: Path) -> None:
    rows = list(csv.DictReader(train))
    drawn = Random(0).sample(rows, min(QUESTIONS, len(rows)))
    cases = {
        "knowledge": map(saved_reply, sorted({row["category"] for row in rows})),
        "questions": ({"text": row["text"], "source_ids": [row["category"]]} for row in drawn),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in cases.items():
        (folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(one)}\n" for one in records), "utf-8")


if __name__ == "__main__":
    main()
