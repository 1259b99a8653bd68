"""A small input must not take much memory or time."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.files import costly
from tests.files.helpers import error_of, write
from tierone.knowledge.ingest.articles import html, markdown
from tierone.knowledge.ingest.limits import MAX_TAGS
from tierone.knowledge.ingest.outline import split

# The characters that each gives, or words of its refusal.
OUTCOMES = {
    "mail: lines in lists": 800_449,
    "mail: attributes": "1,000 attributes",
    "site: lines in fewer lists": "2,000,000 characters",
    "page: long number": "2,000,000 characters",
    "page: deep tags": "25,000 tags",
    "page: attributes": "1,000 attributes",
    "page: comments": 1,
    "page: tall cells": "merged cells",
    "markdown: cells": "too many lines, cells or marks",
    "markdown: brackets": "too many lines, cells or marks",
    "markdown: references": "2,000,000 characters",
    "markdown: front matter": "front matter",
    "chat: run of ticks": 20_003,
    "csv: empty rows": 1,
    "workbook: last cell": len("Nine to five."),
    "word: paragraphs": "150,000 XML elements",
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's.")
def test_each_is_read_or_refused_by_name_under_caps():
    command = [sys.executable, "-m", "tests.files.costly", *OUTCOMES]
    lines = subprocess.check_output(command, cwd=Path(__file__).parents[2]).splitlines()
    for (name, expected), outcome in zip(OUTCOMES.items(), map(json.loads, lines), strict=True):
        assert "crash" not in outcome, (name, outcome)
        assert outcome["result"] == expected if isinstance(expected, int) else expected in outcome["result"], name
        assert outcome["megabytes"] < 150, name


def lines_run(work):
    """A measure of time that no load on the machine can change."""
    count, before = 0, sys.gettrace()

    def trace(*event):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize("shape", ["spans", "items", "strays", "lists", "tabs", "rows", "pictures"])
def test_work_grows_evenly_with_the_number_of_tags(shape):
    def work(count):
        page = costly.HTML[shape](count)
        return lines_run(lambda: html.to_markdown(html.parse(page), str))

    # Pictures look at 100 neighbours, so they grow evenly only from there on.
    start = 111 if shape == "pictures" else 12
    _, few, more, most = map(work, [3, start, start + 48, start + 96])
    assert most - more < 1.01 * (more - few)


@pytest.mark.parametrize("opening", ["x <!-- ", "x {/* ", "<script>\n", "<CodeBlock>{`", "x <? "])
def test_what_is_never_closed_stays_text(opening):
    text = html.to_markdown(html.parse(markdown.to_html(f"A <!-- note --> b\n\n{opening * 3}end")), str)
    assert text.startswith("A b")
    assert text.endswith("end")


def test_a_long_heading_is_not_repeated_in_each_row():
    [division] = split(f"| Plan | {'x' * 300} |\n|-|-|\n| Solo | 5 |\n| Team | 9 |")
    assert division.blocks == (f"- Plan\n  {'x' * 300}\n- Solo: 5\n- Team: 9",)


def test_a_stored_text_that_is_past_a_limit_is_cut_as_it_stands():
    text = "*a " * 600 + "b" + " a*" * 600
    assert [division.blocks for division in split(text)] == [(text,)]


def test_a_row_with_too_many_tags_is_refused_by_name(tmp_path):
    assert "25,000 tags" in error_of(write(tmp_path / "a.csv", "title,text\nA," + "<p>x</p>" * MAX_TAGS))
