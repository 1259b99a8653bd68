"""Inputs of about a megabyte at most that are shaped to cost far more, and a way to read them under caps."""

import json
import os
import resource
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import docx
import httpx
import openpyxl

from tierone.channels.mail.parsing.letters import read_letter
from tierone.desk.chat_html import staff_html
from tierone.domain.errors import TieroneError
from tierone.domain.learning.sources import Source
from tierone.domain.settings.mail_settings import ChannelSettings
from tierone.knowledge.ingest.exports.reading import read_export
from tierone.knowledge.ingest.sections import sections_of
from tierone.knowledge.ingest.sites.fetching import Failed, Fetched
from tierone.knowledge.ingest.sites.pages import page_of
from tierone.knowledge.ingest.sites.scope import Scope
from tierone.knowledge.ingest.sources import read_sources

HTML = {
    "lines in lists": lambda n: "<ol><li>" * 150 + "<pre>" + "x\n" * 20 * n,
    "lines in fewer lists": lambda n: "<ol><li>" * 45 + "<pre>" + "x\n" * 20 * n,
    "lines in quotes": lambda n: "<blockquote>" * 90 + "<pre>" + "x\n" * 20 * n,
    "lines in divisions": lambda n: "<div>" * 90 + "<pre>" + "x\n" * 20 * n,
    "long number": lambda n: f'<ol start="{"9" * 4_000}"><li><pre>' + "x\n" * 20 * n,
    "spans": lambda n: "<p>" + "<span>some words </span>" * n,
    "items": lambda n: "<ol>" + "<li>x" * n,
    "strays": lambda n: "<ul>" + "<p>x</p>" * n,
    "lists": lambda n: "<ul><li>x</ul>" * n,
    "comments": lambda n: "<p>x</p>" + "<!-- x " * 6 * n,
    "tags": lambda n: "<p>x" * 12 * n,
    "deep tags": lambda n: "<div>" * 90 + "<b>x</b> " * n,
    "attributes": lambda n: "<p " + " ".join(f"a{number}" for number in range(6 * n)) + ">x</p>",
    "pictures": lambda n: "<p>x" + "<img>" * n,
    "links": lambda n: f'<link rel=canonical href="https://a.test/{"a" * 1_900}/">' + "<a href=b>x</a> " * n,
    "nested links": lambda n: f'<div><a href="https://a.test/{"a" * 99}">' * 45 + "x " * 20 * n,
    "tabs": lambda n: "<div>" + "<i role=tab>x</i>" * n,
    "platforms": lambda n: "<p>" + "<i data-os=mac>x</i>" * n,
    "rows": lambda n: "<table><thead>" + "<tr><td>a<td>b" * (n // 3),
    "tall cells": lambda n: "<table><tr>" + "<td rowspan=9999>x" * (n // 10) + "<tr>" * (n // 10),
    "tall text": lambda n: f"<table><tr><td>a<td rowspan=9999>{'x ' * 10 * n}" + "<tr><td>a" * (n // 10),
    "wide cells": lambda n: "<table><tr>" + "<th colspan=99>x" * (n // 2) + "<tr><th>a<tr><td>b",
    "long heading": lambda n: f"<table><tr><th>a<th>{'x' * 10 * n}" + "<tr><td>a<td>b" * (n // 4),
    "spaces": lambda n: "<pre>x" + " " * 20 * n + "x" + "\n" * 20 * n + "x</pre>",
}
MARKDOWN = {
    "comments": lambda n: "x " + "<!-- x {/* " * 4 * n,
    "scripts": lambda n: "<br>\n" + "<script>\n" * 4 * n,
    "samples": lambda n: "<br>\n" + "<CodeBlock>{`" * 3 * n,
    "imports": lambda n: "<br>\nimport " + " " * 20 * n + "x",
    "tags": lambda n: "<br> " + "<a {" * 10 * n,
    "line of tags": lambda n: "<b>x</b>" * n,
    "paragraphs": lambda n: "x\n\n" * 15 * n,
    "headings": lambda n: "# x\ny\n" * (n // 2),
    "emphasis": lambda n: "*a* " * 10 * n,
    "marked paragraphs": lambda n: "".join(f"Some **word{number}** is here.\n\n" for number in range(n // 4)),
    "brackets": lambda n: "[" * 20 * n,
    "ticks": lambda n: " ".join("`" * (number % 900 + 1) for number in range(n // 10)),
    "run of ticks": lambda n: "x " + "`" * (n - 9) + " x",
    "quotes": lambda n: ">" * 90 + " x\n" + "x\n" * 20 * n,
    "cells": lambda n: ("|a" * 200 + "\n" + "|-" * 200 + "\n" + "a\n" * 300 + "\n") * (n // 50),
    "references": lambda n: f"[a]: https://a.test/{'a' * 10 * n}\n\n" + "[a] " * (n // 2),
    "spaces": lambda n: "<br>x" + " " * 20 * n + "x" + "\n" * 20 * n + "x",
    "word": lambda n: "a" * 40 * n,
    "front matter": lambda n: "---\na: " + "[a," * 50 + "[],b," * 8 * n + "\n---\nx",
}
MAIL = {
    "lines": lambda n: "x\n" * 24 * n,
    "quotes": lambda n: "> x\ny\n" * 8 * n,
    "dashes": lambda n: "a" + "-" * 40 * n + "x:\n" + "<a" * 4 * n,
}
TABLES = {
    "wide header": lambda n: "title,text" + ",c" * 5 * n + "\n" + "a,b\n" * n,
    "empty rows": lambda n: "title,text\na,b\n" + "\n" * 50 * n,
    "empty cells": lambda n: "title,text\na,b" + "," * 50 * n,
}


def from_mail(kind, body):
    letter = read_letter(f"From: a@example.com\nContent-Type: text/{kind}\n\n{body}".encode(), ChannelSettings())
    return letter.hold.reason if letter.hold else len(letter.text)


def from_file(path):
    [result] = read_sources(path, None)
    return str(result.error or "") or sum(map(_quoted, result.sources))


def from_site(body):
    url = "https://a.test/a"
    try:
        return len(page_of(Fetched(url, 200, httpx.Headers(), body.encode()), Scope.of(url)).text)
    except Failed as cause:
        return str(cause)


def from_export(path):
    return sum(len(ticket.text) for ticket in read_export(path, None, str))


def from_api(text):
    return _quoted(Source(id="a", title="A", text=text))


def _quoted(source):
    return sum(len(section.text) + len(section.marks) for section in sections_of(source))


def saved(name, content):
    Path(name).write_text(content)
    return Path(name)


def as_export(body):
    ticket = {"id": 1, "mailboxId": 1, "createdAt": "2026-01-02", "threads": [{"type": "customer", "body": body}]}
    return saved("a.json", json.dumps([ticket]))


def workbook(stray):
    book = openpyxl.Workbook()
    book.active.append(["title", "text"])
    book.active.append(["Hours", "Nine to five."])
    book.active[stray] = "x"
    book.save("a.xlsx")
    return Path("a.xlsx")


def word(body):
    docx.Document().save("empty.docx")
    with zipfile.ZipFile("empty.docx") as empty, zipfile.ZipFile("a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in empty.namelist():
            archive.writestr(name, empty.read(name).replace(b"<w:body>", b"<w:body>" + body.encode()))
    return Path("a.docx")


_PARAGRAPH = "<w:p><w:r><w:t>x</w:t></w:r></w:p>"
_ENTITIES = "".join(f'<!ENTITY e{number + 1} "{f"&e{number};" * 10}">' for number in range(9))
_WAYS = [
    ("mail", HTML, lambda text: from_mail("html", text)),
    ("page", HTML, lambda text: from_file(saved("a.html", text))),
    ("site", HTML, from_site),
    ("export", HTML, lambda text: from_export(as_export(text))),
    ("markdown", MARKDOWN, lambda text: from_file(saved("a.md", text))),
    ("api", MARKDOWN, from_api),
    ("chat", MARKDOWN, lambda text: len(staff_html(text[:20_000]))),
    ("plain mail", MAIL, lambda text: from_mail("plain", text)),
    ("csv", TABLES, lambda text: from_file(saved("a.csv", text))),
]
CASES = {
    f"{way}: {name}": lambda n, make=make, read=read: read(make(n))
    for way, shapes, read in _WAYS
    for name, make in shapes.items()
} | {
    "workbook: far cell": lambda n: from_file(workbook("BB1048576")),
    "workbook: last cell": lambda n: from_file(workbook("XFD1048576")),
    "word: paragraphs": lambda n: from_file(word(_PARAGRAPH * 20 * n)),
    "word: most paragraphs": lambda n: from_file(word(_PARAGRAPH * (n // 2))),
    "export: objects": lambda n: from_export(saved("a.json", "[" + "{}," * 15 * n + "{}]")),
    "export: long keys": lambda n: from_export(saved("a.json", f'{{"{"k" * n}":' * 45 + "[" + "[]," * 2 * n)),
    "export: entities": lambda n: from_export(
        saved("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "x">{_ENTITIES}]><helpdesk-ticket a="&e9;">&e9;</helpdesk-ticket>')
    ),
}
FULL_SIZE = 20_000


def capped(work, seconds):
    """Runs it in a child process. Gives its result or refusal, its CPU seconds, and the megabytes that it added."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writing, json.dumps(_measured(work, seconds)).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        report = pipe.read()
    os.waitpid(child, 0)
    return json.loads(report) if report else {"crash": "stopped at a cap"}


def _measured(work, seconds):
    mapped, before = (int(pages) * resource.getpagesize() for pages in Path("/proc/self/statm").read_text().split()[:2])
    resource.setrlimit(resource.RLIMIT_AS, (mapped + 2 * 1024**3,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            outcome = {"result": work()}
        except TieroneError as error:
            outcome = {"result": str(error)[:200]}
        except Exception as error:
            outcome = {"crash": repr(error)[:200]}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return outcome | {"seconds": round(time.process_time(), 1), "megabytes": (peak - before) // 1024**2}


if __name__ == "__main__":
    for case in sys.argv[1:]:
        print(json.dumps(capped(lambda case=case: CASES[case](FULL_SIZE), 20)), flush=True)
