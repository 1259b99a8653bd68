"""What code itself tells a customer: the templates, and the rules for rewording them."""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files

TEMPLATES: dict[str, dict[str, str]] = {
    file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8"))
    for file in sorted((files("tierone.domain.conversation") / "wording").iterdir(), key=str)
}
"""By ISO 639-1 code."""
_FORMAL = TEMPLATES.pop("en-formal")
_PLACEHOLDER = re.compile(r"\{(\w*)\}")


def default_wording(name: str, language: str, tone: str) -> str:
    """The other languages have one form, a polite one."""
    english = _FORMAL.get(name) if tone == "formal" else None
    return (TEMPLATES[language].get(name) if language != "en" else None) or english or TEMPLATES["en"][name]


def filled(template: str, values: Mapping[str, object]) -> str:
    return _PLACEHOLDER.sub(lambda place: str(values[place[1]]), template)


def check_rewording(language: str, name: str, text: str) -> None:
    if not re.fullmatch("[a-z]{2}", language):
        raise ValueError(f"write the language {language} as a code of two letters, such as en or de")
    if name not in TEMPLATES["en"]:
        raise ValueError(f"there is no notice {name}; the notices are: {', '.join(TEMPLATES['en'])}")
    needed, used = (set(_PLACEHOLDER.findall(one)) for one in (TEMPLATES["en"][name], text))
    if unknown := used - needed - {"company", "agent"}:
        allowed = ", ".join(f"{{{one}}}" for one in [*sorted(needed), "company", "agent"])
        raise ValueError(f"the notice {name} has no {{{min(unknown)}}}; it can use {allowed}")
    if text and (missing := needed - used):
        raise ValueError(f"the notice {name} must keep {{{min(missing)}}}")
