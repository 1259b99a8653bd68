"""Telling from their paths which pages are another language's or an old version's copies."""

import re
from collections import defaultdict
from collections.abc import Collection

from babel import localedata

_VERSION = re.compile(
    r"(?i)(?:(?:v|version[-_]?)(\d+(?:\.(?:\d+|x))*)|(\d+(?:\.(?:\d+|x))+))|latest|stable|current|next|legacy|old|archived?"
)
_CURRENT = ("", "latest", "stable", "current")


def locale_in(path: str) -> str:
    """Gives the folder near the top of a path that may name a language, such as `pt-br`."""
    steps = (step.lower() for step in path.split("/")[:-1][:2])
    codes = (step for step in steps if re.fullmatch(r"[a-z]{2}(?:[-_][a-z]{2,4})?", step))
    return next((code for code in codes if localedata.exists(code[:2])), "")


def without_locale(path: str) -> str:
    return re.sub(rf"(?i)(?<![^/]){code}/", "", path, count=1) if (code := locale_in(path)) else path


def old_versions(paths: Collection[str]) -> set[str]:
    """A version's folder is old if a newer one has one of its pages too. Gives the paths within such folders."""
    parts = {path: _parts(path) for path in paths}
    versions = defaultdict(set)
    for above, version, below in parts.values():
        versions[f"{above}{below}"].add((above, version))
    old = {one for own in versions.values() for one in own if _age(one[1]) < max(_age(version) for _, version in own)}
    return {path for path, (above, version, _) in parts.items() if version and (above, version) in old}


def _parts(path: str) -> tuple[str, str, str]:
    """Docusaurus keeps old versions in a folder of their own beside `docs`."""
    steps = re.sub(r"(?<![^/])versioned_docs/", "docs/", path).split("/")
    for place, step in enumerate(steps[:-1]):
        if _VERSION.fullmatch(step):
            return "".join(f"{one}/" for one in steps[:place]), step.lower(), "/".join(steps[place + 1 :])
    return "", "", "/".join(steps)


def _age(version: str) -> tuple[int, ...]:
    return (1,) if version in _CURRENT else (0, *(int(number[:9]) for number in re.findall(r"\d+", version)))
