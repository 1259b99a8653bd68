"""The sample company's sources as plain text, and model-labelled drafts written from them."""

import csv
import re
from pathlib import Path

from tierone.desk.demo.sample_company import SAMPLE


def _sources():
    with (SAMPLE / "knowledge" / "saved-replies.csv").open(encoding="utf-8") as file:
        replies = {row["id"]: f"{row['title']}\n{row['text']}" for row in csv.DictReader(file)}
    pages = (SAMPLE / "knowledge").glob("*.md")
    return replies | {page.stem: re.sub(r'\*\*|## |---\n|title: |"', "", page.read_text("utf-8")) for page in pages}


def drafts(verdict, name="drafts.tsv"):
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [(row["draft"].replace("\\n", "\n"), SOURCES[row["source"]]) for row in rows if row["verdict"] == verdict]


SOURCES = _sources()
