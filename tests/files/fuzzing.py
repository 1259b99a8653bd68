"""The pieces that each format is made of, and its reader. A reader may only give a result or raise a TieroneError."""

import json

import ijson

from tests.files import costly, exports
from tierone.channels.mail.parsing.body_text import from_flowed, from_html
from tierone.channels.mail.parsing.quotes import new_words
from tierone.channels.past_tickets import read_past
from tierone.desk.chat_html import agent_html, staff_html
from tierone.domain.errors import TieroneError
from tierone.domain.fields import MAX_TEXT_LENGTH
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.sections import sections_of
from tierone.knowledge.ingest.sources import read_sources

_WORDS = ["a", "Word ", "Ab", " ", "  ", "\n", "\n\n", "\t", ".", ":", "?", "1", "é", "²", "\xa0", "\x0c", "\0", "-"]
_TAGS = "p div span ol ul li table thead tbody tr td th pre code b i h1 h2 blockquote dl dt summary figure nav button"
HTML = [
    *_WORDS,
    *(f"<{end}{name}>" for name in _TAGS.split() for end in ("", "/")),
    *(
        "<",
        ">",
        '"',
        "<!--",
        "-->",
        "<?",
        "<![CDATA[",
        "&",
        "&#0;",
        "&#1;",
        "<br>",
        "<hr>",
        "<title>",
        "<script>",
        "<a ",
    ),
    *("<td colspan=3>", "<td rowspan=3>", "<th colspan=²>", "<ol start=²>", "<ol start=7>", "<img>", "<img alt=Menu>"),
    *("<a href=#a>", "<a href=b>", '<a href="http://[">', "</a>", "<svg aria-label=a>", "<base href=//>", "<h2 id=b>"),
    *("<i role=tab>", "<p role=tabpanel>", "<span data-os=mac>", "<div data-for='not v1'>", "<p class=alert-title>"),
]
MARKDOWN = [
    *_WORDS,
    *"*_`[]()<>{}|#\\~!=\"'&",
    *("# ", "- ", "1. ", "> ", "    ", "```", "~~~", "---\n", "+++\n", "|-|-|\n", "a: ", "[a]: ", "](", "![", "**"),
    *("<br>", "<div>", "</div>", "<Tabs>", "</Tabs>", "<Note ", 'label="a"', "/>", "<!--", "-->", "{/*", "*/}", "<?"),
    *("{%", "%}", "{{", "}}", "{#", ":::", "!!! note", "import ", "export const ", "<script>", "https://a.test/"),
]
MAIL = [*_WORDS, *"<>@_*=(", "> ", "--", "From: ", "Sent: ", "Subject: ", "wrote:", "On 7 Dec 2026 10:00, ", "a@b.c"]
TABLE = [*_WORDS, *',;|"{}[]', "title,text\n", "sep=", "\r", "<p>", "</p>", "Total", '"title": ', '"text": ', "null"]
EXPORTS = {
    "a.ndjson": exports.zendesk(),
    "a.json": exports.freshdesk(),
    "b.json": exports.intercom(),
    "c.json": exports.help_scout(),
    "a.xml": exports.freshdesk_xml(),
    "a.csv": exports.message_rows(),
}
VALUES = [None, True, 0, -1, 1.5, 1e300, "", "a", "<", [], [None], [[]], [{}], {}, {"id": []}]


def _file(name, text):
    """A reader's own failure is reported as a damaged file, which text never is."""
    [result] = read_sources(costly.saved(name, text), None)
    assert "may be damaged" not in str(result.error)
    return [section.text for source in result.sources for section in sections_of(source)]


def _chat(text):
    text = text[:MAX_TEXT_LENGTH]
    sections = sections_of(Source(id="a", title="A", text=f"{text} a"))
    return staff_html(text), [agent_html(section.text, section.marks) for section in sections]


READERS = {
    "page": (HTML, lambda text: _file("a.html", text)),
    "site": (HTML, costly.from_site),
    "mail in HTML": (HTML, from_html),
    "export in HTML": (HTML, lambda text: costly.from_export(costly.as_export(text))),
    "markdown": (MARKDOWN, lambda text: _file("a.md", text)),
    "api": (MARKDOWN, lambda text: costly.from_api(f"{text} a")),
    "chat": (MARKDOWN, _chat),
    "mail": (MAIL, lambda text: new_words(from_flowed(text, delete_space=False), is_reply=True)),
    "csv": (TABLE, lambda text: _file("a.csv", f"title,text\n{text}")),
    "json lines": (TABLE, lambda text: _file("a.jsonl", text)),
}


def read(kind, text):
    """Gives the result or the refusal. Files are written to the working folder."""
    return _outcome(READERS[kind][1], text)


def read_changed_export(name, choose):
    """With one value changed, or in XML and CSV one stretch of text. `choose` picks from a sequence."""
    text = EXPORTS[name]
    if name.endswith("json"):
        records = list(ijson.items(text.encode(), "", multiple_values=True, use_float=True))
        holder, key = choose(list(_places(records)))
        holder[key] = choose(VALUES)
        text = "\n".join(map(json.dumps, records))
    else:
        at = choose(range(len(text)))
        text = text[:at] + choose(TABLE + HTML) + text[at + choose(range(20)) :]
    return _outcome(read_past, costly.saved(name, text), {}, None)


def _outcome(reader, *given):
    try:
        return reader(*given)
    except TieroneError as error:
        return str(error)


def _places(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from _places(value)
