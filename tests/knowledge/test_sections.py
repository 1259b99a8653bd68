"""How an article is cut into sections, and which of them a question finds."""

import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import ask_through
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.sections import sections_of
from tierone.knowledge.ingest.sources import read_sources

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
        f"{number}. Tighten screw {number} of the frame until it no longer turns by hand." for number in range(1, 36)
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


def test_a_long_list_gives_the_entry_that_fits(quote):
    entries = "\n".join(
        f"- Code E{number}: the lamp reports a fault of kind {number} in its driver." for number in range(90)
    )
    assert quote("Error codes", entries, "What does code E47 mean?") == (
        "- Code E47: the lamp reports a fault of kind 47 in its driver."
    )


def test_a_long_table_answers_with_one_row_and_its_headings(open_desk):
    places = [name for name in Locale("en").territories.values() if name.isalpha()][10:150]
    rows = "\n".join(f"| {name} | {3 + number % 9} days | ${number} |" for number, name in enumerate(places))
    desk = open_desk()
    desk.knowledge.put(
        Source(id="rates", title="Postage by country", text=f"| Country | Time | Price |\n|-|-|-|\n{rows}")
    )
    reply = ask_through(desk)(f"What is the postage to {places[77]}?")
    said = reply.suggestions[0].text if reply.suggestions else reply.message
    assert f"Country: {places[77]}; Time: 8 days; Price: $77" in said
    assert places[78] not in said


def cut(text, **fields):
    return sections_of(Source(id="page", title="Night mode", text=text, **fields))


def test_an_id_survives_edits_elsewhere():
    edited = GUIDE.replace("## Turning night mode off", f"## Schedules\n\n{FILLER}\n\n## Turning night mode off")
    before, after = ({one.key: one.text for one in cut(text)} for text in (GUIDE, f"News! {edited}"))
    assert after["turning-night-mode-off"] == before["turning-night-mode-off"]
    assert set(after) - set(before) == {"schedules"}


def test_steps_keep_their_condition_and_their_warning():
    steps = (
        "This works on mains power only.\n\n1. Hold the switch.\n2. Count to ten.\n\nWarning: this erases your scenes."
    )
    [with_steps] = [
        one.text for one in cut(f"{FILLER}\n\n{FILLER}\n\n{steps}\n\n{FILLER}\n\n{FILLER}") if one.has_steps
    ]
    assert "mains power only" in with_steps
    assert "erases your scenes" in with_steps


blocks = st.sampled_from(
    [FILLER, "## A heading", "### Why?", "To do it:", "1. One\n2. Two", "- item " * 500, "x" * 5000]
)


@given(st.lists(blocks | st.just("\n".join(f"- row {n} " * 9 for n in range(40))), min_size=1, max_size=12))
def test_every_section_fits_a_reply_has_its_own_key_and_nothing_is_lost(parts):
    sections = cut("\n\n".join(parts))
    assert max(len(one.text) for one in sections) <= 3_400
    assert len({one.key for one in sections}) == len(sections)
    assert sum(one.text.count("dashboard") for one in sections) == 8 * parts.count(FILLER)


@pytest.mark.parametrize(
    ("name", "page", "anchor"),
    [
        ("a.md", f"{FILLER * 3}\n\n## Power use, really?\n\nTwo watts.", "power-use-really"),
        ("a.md", f"{FILLER * 3}\n\n## Power use {{#watts}}\n\nTwo watts.", "watts"),
        ("a.html", f"<p>{FILLER * 3}</p><h2 id='w_power'>Power use</h2><p>Two watts.</p>", "w_power"),
    ],
)
def test_a_section_links_to_its_heading(open_desk, tmp_path, name, page, anchor):
    (tmp_path / name).write_text(page)
    (desk := open_desk(sample=False)).ingest(tmp_path / name, base_url="https://help.example.com")
    best = desk.knowledge.passages("How many watts of power does it use?")[0]
    assert (best.url, best.source.url) == (f"https://help.example.com/a#{anchor}", "https://help.example.com/a")
    assert best.heading.startswith("Power use")
    assert "#" not in best.heading


def test_what_points_to_a_missing_picture_is_left_out(tmp_path):
    (tmp_path / "a.md").write_text(
        "Open the app (see the picture below). It looks like this:\n\n![](a.png)\n\n*The home screen*\n\n"
        "<figure><img src='b.png'><figcaption>Figure 2: the moon</figcaption></figure>\n\nTap the moon, as shown above."
    )
    [result] = read_sources(tmp_path, None)
    assert [one.text for one in sections_of(result.sources[0])] == ["Open the app.\n\nTap the moon."]


def test_a_question_that_is_a_heading_gets_that_entry_however_many_copies_there_are(open_desk):
    faq = (
        "## Can I dim it?\n\nTurn the ring.\n\n## Can I dim it from afar?\n\nUse the slider.\n\n## Is it heavy?\n\nNo."
    )
    desk = open_desk()
    for number in range(3):
        desk.knowledge.put(Source(id=f"faq{number}", title="Lamp questions", text=faq))
    reply = ask_through(desk)("can i dim it from afar")
    assert (reply.type, reply.message.splitlines()[0]) == ("automated", "Use the slider.")


def test_copies_of_one_text_do_not_halve_each_others_confidence(desk, ask):
    alone = ask("Do you sell gift cards?")
    desk.knowledge.put(desk.knowledge.get("gift-cards").model_copy(update={"id": "again"}))
    assert ask("Do you sell gift cards?", "bob@example.com").confidence > alone.confidence - 0.05


def test_with_no_reranker_it_still_answers(open_desk):
    assert ask_through(open_desk(reranker="none"))("How do I reset my password?").type == "automated"


def test_a_list_of_links_is_no_answer(quote):
    links = "- [How many watts a lamp uses at night](https://example.com/a)\n- [Watts by day](https://example.com/b)"
    assert "2 watts" in quote("Night mode", f"{GUIDE}\n## Related\n\n{links}", "How many watts a lamp uses at night")
    assert [one.is_only_links for one in cut(f"{GUIDE}\n## Related\n\n{links}")][-2:] == [False, True]


def test_a_remark_about_a_screenshot_is_left_out():
    assert cut("Tap the moon (number 2 in the screenshot above).")[0].text == "Tap the moon."


@pytest.mark.parametrize(
    ("question", "heading", "differs"),
    [
        ("How do I stop night mode?", "Enable night mode", True),
        ("How do I stop night mode?", "Disable night mode", False),
        ("How do I reset one lamp?", "Reset all lamps", True),
        ("How do I reset my lamps?", "Reset all lamps", False),
    ],
)
def test_a_section_that_does_the_opposite_or_far_more_is_marked(open_desk, question, heading, differs):
    desk = open_desk(sample=False, relevance_floor=0)
    desk.knowledge.put(Source(id="page", title=heading, text="Open the app and tap the moon."))
    assert bool(desk.knowledge.passages(question)[0].mismatch) == differs
