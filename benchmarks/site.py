"""Reading a help site on loopback.

    python -m benchmarks.site FOLDER [CASES.jsonl]

The folder's Markdown is built into a site with menus, a cookie notice and a footer. With cases, the site is scored
against the files. Without, it is filled up to 200 pages with shuffled copies, and read twice.
"""

import json
import sys
import tempfile
import time
from html import escape
from pathlib import Path
from random import Random
from unittest.mock import patch

from tests.sites.serving import Site, page, sitemap
from tierone import Desk, Settings
from tierone.desk.runtime.scratch import read_answer_cases, scratch_desk
from tierone.evals.answers import judge_answers
from tierone.evals.scores import Limits
from tierone.knowledge.ingest.articles import markdown
from tierone.models.text.embedder import Embedder

PAGES = 200


def build(site: Site, folder: Path, count: int = 0) -> None:
    files = {
        f"/{file.relative_to(folder).with_suffix('')}": file.read_text("utf-8")
        for file in sorted(folder.rglob("*.md*"))
    }
    texts = {path: markdown.front_matter(text) for path, text in files.items()}
    for number, (settings, text) in enumerate(list(texts.values())[: max(count - len(texts), 0)]):
        lines = [
            " ".join(Random(number).sample(line.split(), len(line.split()))) if line[:1].isalpha() else line
            for line in text.split("\n")
        ]
        texts[f"/copy-{number}"] = (settings, "\n".join(lines))
    site.pages = {
        path: page(escape(str(settings.get("title", path))), markdown.to_html(text), list(texts))
        for path, (settings, text) in texts.items()
    }
    site.pages["/sitemap.xml"] = sitemap(*(site.url + path for path in texts))


def speed(site: Site) -> dict:
    with tempfile.TemporaryDirectory() as home, Desk(Settings().for_scratch(Path(home))) as desk:
        started, first = time.perf_counter(), desk.ingest(site.url)
        loaded = time.perf_counter()
        with patch.object(Embedder, "_embed", autospec=True, side_effect=Embedder._embed) as embed:
            again = desk.ingest(site.url)
    return {
        "added": first.added,
        "seconds": round(loaded - started),
        "again": {
            "unchanged": again.unchanged,
            "embedded": embed.call_count,
            "seconds": round(time.perf_counter() - loaded),
        },
    }


def scores(origin: Path | str, cases: Path) -> dict:
    with scratch_desk(Settings(), [origin]) as scratch:
        return judge_answers(scratch, cases.name, read_answer_cases(cases, {}), Limits()).overall.model_dump()


def main() -> None:
    folder, *cases = map(Path, sys.argv[1:])
    with Site() as site:
        build(site, folder, 0 if cases else PAGES)
        found = {"files": scores(folder, cases[0]), "site": scores(site.url, cases[0])} if cases else speed(site)
    print(json.dumps(found, indent=2))


if __name__ == "__main__":
    main()
