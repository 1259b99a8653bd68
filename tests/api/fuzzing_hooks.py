"""Loaded by Schemathesis. Random ids would only ever find a 404, so most requests get real ones."""

import json
from pathlib import Path
from random import Random

import schemathesis
from hypothesis import strategies as st

KNOWN, random = json.loads(Path("known.json").read_text()), Random(0)

headers = st.sampled_from([b"", b"From: ann@example.com\n", b"From: ann@example.com\nSubject: Help\n\n"])
schemathesis.openapi.media_type("message/rfc822", st.builds(bytes.__add__, headers, st.binary()))


@schemathesis.hook
def before_call(context, case, kwargs):
    words = case.path.split("/")
    if words[1] == "chat":
        kwargs["headers"] = {"Authorization": f"Bearer {KNOWN['visitor']}"}
    for name in case.path_parameters or {}:
        real = KNOWN.get(words[words.index(f"{{{name}}}") - 1])
        if real and name != "number" and random.random() < 0.8:
            case.path_parameters[name] = random.choice(real)
