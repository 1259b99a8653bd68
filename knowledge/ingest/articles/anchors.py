"""The fragments that link to headings. In Markdown, a heading's own is written after it: `## Refunds {#money-back}`."""

import re

ANCHORED = re.compile(r" ?\{ ?#([\w.:-]{1,200}) ?\}$", re.M)


def slug_of(heading: str) -> str:
    """Gives the fragment that GitHub and most site generators make of a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).strip().replace(" ", "-")


def without_anchor(heading: str) -> tuple[str, str]:
    """Gives the heading's words, and the fragment that was written after them, if any."""
    found = ANCHORED.search(heading)
    return (heading[: found.start()], found[1]) if found else (heading, "")
