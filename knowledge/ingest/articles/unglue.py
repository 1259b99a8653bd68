"""Mends text whose HTML tags were stripped with nothing put in their place: "in the cart.To pay, click"."""

import re

_NEXT_WORD = r"(?=[A-Z][a-z]+[,:'’\sA-Z]|[AI] [a-z])"
_SENTENCE = re.compile(rf"((?:(?<![\w./@'’-])[\w'’-]*[a-z0-9][)\"”]?|\xa0)[.!?][)\"”]?){_NEXT_WORD}")
_LABEL = re.compile(rf"(?<![\w/])([A-Za-z]+[a-z]:){_NEXT_WORD}")
_WORD = re.compile(r"(?<=\s)([a-z]{3,}|[A-Z]{3,}s|\([\w ]+\))(?=[A-Z][a-z]+[,:'’\s])")
_NOTE = re.compile(r"[A-Z][a-z]+:")
# A joint or two may be names such as System.Net. A glued label is surer, and counts double.
_ENOUGH = 3


def unglue(text: str) -> str:
    """Sentences that were run together become paragraphs. Other text is returned as it is."""
    if "`" in text or "](" in text or len(_SENTENCE.findall(text)) + 2 * len(_LABEL.findall(text)) < _ENOUGH:
        return text
    # A note may stand between two steps, so it gets a line and no paragraph of its own.
    text = _SENTENCE.sub(lambda joint: joint[1] + ("\n" if _NOTE.match(joint.string, joint.end()) else "\n\n"), text)
    return _WORD.sub("\\1\n", _LABEL.sub("\\1 ", text))
