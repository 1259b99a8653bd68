"""Which part of an article is quoted."""

import pytest

from tierone.domain.learning.sources import Source

FILLER = "The dashboard lists each of your lamps with its room and its brightness. " * 8
GUIDE = f"""Night mode dims your lamps after sunset. {FILLER}

## Turning night mode on

1. Open the app.
2. Tap the moon.
3. Choose a start time.

## Turning night mode off

1. Open the app.
2. Tap the sun.

## Power use

In night mode a lamp draws 2 watts. {FILLER}
"""


@pytest.fixture
def quote(open_desk):
    desk = open_desk(sample=False, relevance_floor=0)

    def quote(title, text, question):
        desk.knowledge.put(Source(id="page", title=title, text=text))
        return desk.knowledge.passages(question)[0].text

    return quote


@pytest.mark.parametrize(
    ("question", "has", "lacks"),
    [
        ("How do I activate night mode?", "2. Tap the moon.\n3. Choose a start time.", "Tap the sun"),
        ("How do I deactivate night mode?", "1. Open the app.\n2. Tap the sun.", "Tap the moon"),
        ("How many watts does it use at night?", "2 watts", "Open the app"),
    ],
)
def test_the_section_that_answers_is_quoted_whole(quote, question, has, lacks):
    quoted = quote("Night mode", GUIDE, question)

    assert has in quoted
    assert lacks not in quoted


def test_long_steps_are_never_cut(quote):
    steps = "\n".join(
        f"{number}. Tighten screw {number} of the frame until it no longer turns by hand." for number in range(1, 61)
    )

    assert steps in quote(
        "Assembly", f"{FILLER}\n\nTo build the frame:\n\n{steps}\n\n{FILLER}", "How do I tighten screw 30?"
    )


def test_steps_that_are_headings_come_together(quote):
    text = "\n\n".join(
        f"## Step {n}: {step}\n\n{step} now. {FILLER}" for n, step in enumerate(["Unpack", "Charge", "Pair"], 1)
    )

    quoted = quote("First use", text, "How do I charge it?")

    assert [line[:6] for line in quoted.splitlines() if line.startswith("Step")] == ["Step 1", "Step 2", "Step 3"]


def test_a_long_reference_list_gives_the_entry_that_fits_and_says_so(quote):
    entries = "\n".join(
        f"- Code E{number}: the lamp reports a fault of kind {number} in its driver." for number in range(90)
    )

    quoted = quote("Error codes", entries, "What does code E47 mean?")

    assert quoted.splitlines()[:2] == [
        "The closest of the 90 entries in this list:",
        "- Code E47: the lamp reports a fault of kind 47 in its driver.",
    ]
