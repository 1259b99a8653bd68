from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.helpers import blocks_of, quick
from tierone.knowledge.ingest.articles import html
from tierone.knowledge.ingest.articles.links import absolute
from tierone.knowledge.ingest.outline import Division, split

LONG = "Orders leave our warehouse on the next working day. " * 3 + "Most arrive soon."


def test_headings_give_the_path_and_empty_sections_are_left_out():
    text = "Hello.\n\n# Billing\n\n## **Refunds**\n\nOne.\n\nTwo.\n\n### Cards\n\nThree.\n\n## Tax\n\nFour.\n\n## Empty"
    assert split(text) == [
        Division((), ("Hello.",)),
        Division(("Billing", "Refunds"), ("One.", "Two.")),
        Division(("Billing", "Refunds", "Cards"), ("Three.",)),
        Division(("Billing", "Tax"), ("Four.",)),
    ]


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ("Do this.\n\n1. Open\n   * *left*\n   * right\n1. Save", "Do this.\n1. Open\n   - left\n   - right\n2. Save"),
        ("1. Run\n\n```\nmake\n```\n\nIt takes a while.\n\n2. Stop", "1. Run\n\nmake\n\nIt takes a while.\n2. Stop"),
        ("Step 1: Open it.\n\nSee the picture.\n\nStep 2: Save.", "Step 1: Open it.\nSee the picture.\nStep 2: Save."),
        ("Paste this.\n\n```html\n<b>**x**</b>\n\n  # y\n```", "Paste this.\n\n<b>**x**</b>\n\n  # y"),
        ("| Plan | Price |\n|-|-|\n| Solo | $5 |\n| Team | |", "- Plan: Solo; Price: $5\n- Plan: Team"),
        ("[Pay](https://a.test/p), [below](#x) ![shot](a.png)", "Pay (https://a.test/p), below"),
        ("<https://a.test> or [us](mailto:hi@a.test?subject=x)", "https://a.test or us (hi@a.test)"),
        ("Open <your domain>/admin\nthen sign in.", "Open <your domain>/admin\nthen sign in."),
        (r"2*3*4 seats, my_site_id, \\server\share", r"2*3*4 seats, my_site_id, \\server\share"),
        ('Paste <script src="a.js"></script> in.', 'Paste <script src="a.js"></script> in.'),
        ("Press <b>Save</b>.<br>Wait &amp; see <your name>.", "Press Save.\nWait & see <your name>."),
        (":::note\nIt is free.\n:::", "Note: It is free."),
        ("You need:\n• a box\n• tape", "You need:\n- a box\n- tape"),
        ("You can cancel in\nSettings at any time.\n", "You can cancel in\nSettings at any time."),
        ("Choose:\n\n**Solo:** $5.\n\n**Team:** $9.", "Choose:\nSolo: $5.\nTeam: $9."),
        ("Use System.Net for this.", "Use System.Net for this."),
    ],
)
def test_one_block(text, block):
    assert blocks_of(text) == [block]


def test_a_new_list_is_a_new_block():
    assert blocks_of("Web:\n\n1. A\n2. B\n\nDone.\n\nApp:\n\n1. C") == ["Web:\n1. A\n2. B", "Done.", "App:\n1. C"]


def test_plain_text_with_a_title_and_a_paragraph_on_each_line():
    assert split(f"Delivery\n{LONG}\n{LONG}") == [Division(("Delivery",), (LONG, LONG))]


def test_text_that_lost_its_tags_is_taken_apart():
    text = "Pay by card.Refunds take a week.Note:Fees are kept.Changing your cardOpen the wallet."
    assert blocks_of(text) == [
        "Pay by card.",
        "Refunds take a week.\nNote: Fees are kept.",
        "Changing your card\nOpen the wallet.",
    ]


PIECES = [
    "\n",
    "\n\n",
    "    ",
    "# ",
    "- ",
    "1. ",
    "> ",
    "```",
    "`",
    "|",
    "|-|-|",
    "*",
    "[",
    "](",
    ")",
    "<p>",
    "</p>",
    "<",
]


@quick
@given(st.lists(st.sampled_from([*PIECES, ":::", "<Tab>", "</Tab>", "{", "word", "A:"]) | st.text(max_size=3)))
def test_any_text_gives_blocks_that_are_not_blank(pieces):
    assert all(section.blocks and all(map(str.strip, section.blocks)) for section in split("".join(pieces)))


@quick
@given(st.text("ab1*_`<>[]()&#;\\|~!-+=/", min_size=1, max_size=20))
def test_a_pages_characters_reach_the_customer_as_they_were(word):
    page = html.parse(f"<p>Type x{escape(word)} now</p>")
    assert blocks_of(html.to_markdown(page, absolute)) == [f"Type x{word} now"]
