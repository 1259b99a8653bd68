"""Scripted conversations, in YAML."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from tierone.domain.errors import UnreadableFile
from tierone.domain.learning.eval_cases import Conversation
from tierone.knowledge.ingest.limits import TOO_DEEP, read_text

SUITES = frozenset({".yaml", ".yml"})


class _Loader(yaml.BaseLoader):
    """Reads every value as text, so that a customer's "no" and the price 5.10 stay as they are written."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_suite(path: Path) -> list[Conversation]:
    text, conversations = read_text(path), []
    try:
        loader = _Loader(text)
        while loader.check_node():
            document = loader.get_node()
            if isinstance(document, yaml.SequenceNode):
                conversations += [_conversation(path, node, loader.construct_document(node)) for node in document.value]
            elif document and document.value:
                raise UnreadableFile(path, "it must be a list of conversations, each starting with '- name:'")
    except yaml.MarkedYAMLError as error:
        place = f"{path}, line {error.problem_mark.line + 1}" if error.problem_mark else path
        cause = f"it is not valid YAML ({error.problem}); indent with spaces, and quote text that holds ': '"
        raise UnreadableFile(place, cause) from None
    except yaml.YAMLError:
        raise UnreadableFile(path, "it holds a control character, which YAML does not allow") from None
    except RecursionError:
        raise UnreadableFile(path, TOO_DEEP) from None
    if not conversations:
        raise UnreadableFile(path, "it has no conversations")
    return conversations


def _conversation(path: Path, node: yaml.Node, values: object) -> Conversation:
    try:
        return Conversation.model_validate(values).model_copy(update={"place": f"{path}, line {_line(node, ())}"})
    except ValidationError as error:
        # A misspelt key is the cause of the missing one.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        field = next((f"{part}: " for part in reversed(fault["loc"]) if isinstance(part, str)), "")
        cause = _CAUSES.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        raise UnreadableFile(f"{path}, line {_line(node, fault['loc'])}", field + cause) from None


_CAUSES = {
    "extra_forbidden": "there is no such key here",
    "model_type": "it must hold keys with values",
    "missing": "it is missing",
}


def _line(node: yaml.Node, within: Sequence[int | str]) -> int:
    """Of the value that these keys and positions lead to, or of the nearest that is there."""
    for part in within:
        if isinstance(node, yaml.MappingNode):
            node = next((value for key, value in node.value if key.value == part), node)
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            node = node.value[part]
    return node.start_mark.line + 1
