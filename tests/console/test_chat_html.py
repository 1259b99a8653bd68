import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from tierone.desk.chat_html import agent_html, customer_html, staff_html
from tierone.domain.conversation.quoting import without_links
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.sections import sections_of

SAFE = {"p", "br", "ol", "ul", "li", "strong", "em", "code", "pre", "a"}
pieces = st.sampled_from(
    [*"<>*_`[]()\n\"' &!", "<script>", "javascript:x", "https://a.example/", "1. ", "- ", "a", "<img src=x>"]
)


@pytest.mark.parametrize("render", [customer_html, staff_html, lambda text: agent_html(text, [])])
@given(st.lists(pieces).map("".join))
def test_only_the_safe_subset_is_ever_markup(render, text):
    for tag in BeautifulSoup(render(text), "html.parser").find_all():
        assert tag.name in SAFE
        assert set(tag.attrs) <= {"href", "start", "class", "title"}
        assert tag.get("href", "https://").startswith("https://")


def test_a_quoted_section_gets_its_formatting_back_and_its_symbols_stay():
    steps = "1. Press **Save** in [Settings](https://a.example/s), not Save as.\n2. Run:"
    text = f"{steps}\n\n   ```\n   rm *.tmp_* <dir>\n   ```"
    [section] = sections_of(Source(id="a", title="Saving", text=f"{text}\n\nIt takes 2*3*4 seconds."))
    page = BeautifulSoup(agent_html(without_links(section.text), section.marks), "html.parser")
    assert [one.text for one in page.select("strong, a, pre")] == ["Save", "Settings", "rm *.tmp_* <dir>\n"]
    assert (len(page.select("li")), page.a["href"]) == (2, "https://a.example/s")
    assert "2*3*4" in page.text
