"""Mends text whose HTML tags were stripped with nothing put in their place: "in the cart.To pay, click"."""

import re

_SENTENCES = re.compile(r"(?<![\w./@-])([\w'’-]*[a-z0-9][)\"”]?[.!?][)\"”]?)(?=(?:[A-Z][a-z]+|[AI])[,:'’\s])")
_LABEL = re.compile(r"(?<![\w/])([A-Za-z]+[a-z]:|\([\w ]+\))(?=[A-Z][a-z]*[,'’\s])")
_WORDS = re.compile(r"(?<=\s)([a-z]{3,})(?=[A-Z][a-z]+[,:'’\s])")
# One or two may be names such as System.Net.
_ENOUGH = 3


def unglue(text: str) -> str:
    """Sentences that were run together become paragraphs. Other text is returned as it is."""
    joints = len(_SENTENCES.findall(text)) + len(_LABEL.findall(text))
    if "`" in text or "](" in text or joints < _ENOUGH:
        return text
    text = _SENTENCES.sub("\\1\n\n", text)
    text = _LABEL.sub(lambda match: match[1] + (" " if match[1].endswith(":") else "\n"), text)
    return _WORDS.sub("\\1\n", text)
