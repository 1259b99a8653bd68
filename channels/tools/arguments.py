"""Fitting an action's arguments to its tool's schema. The tool's description is never read."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from jsonschema import Draft202012Validator
from referencing import Registry

from tierone.domain.errors import Refused
from tierone.domain.settings.action_settings import ActionRule
from tierone.domain.text import listed

Schema = Mapping[str, Any]


def misfit(name: str, rule: ActionRule, schema: Schema | None) -> str | None:
    """Says why the tool cannot be called as the settings have it."""
    if schema is None:
        return f"The MCP server has no tool {name}."
    known = schema.get("properties") or {}
    if unknown := [one for one in rule.arguments if one not in known]:
        return f"The tool {name} takes no {listed(unknown)}. It takes {listed(list(known)) or 'nothing'}."
    if missing := [one for one in schema.get("required") or [] if one not in rule.arguments and not _is_key(one)]:
        return f"The tool {name} needs {listed(missing)}, which the action's arguments lack."
    for argument, source in rule.arguments.items():
        usable = {"string", *(("number", "integer") if source in ("order.id", "order.amount") else ())}
        if (types := _types(known[argument])) and types.isdisjoint(usable):
            return f"The tool {name} takes {argument} as {listed(sorted(types))}, which {source} is not."
        if source == "order.amount" and types - {"null"} == {"integer"}:
            return (
                f"The tool {name} takes {argument} as a whole number, which may mean cents. {source} is in full units."
            )
    return None


def typed(arguments: Mapping[str, str], schema: Schema, key: str) -> dict[str, Any]:
    """With the idempotency key, where the tool takes one. Raises `Refused` if the schema does not allow them."""
    known = schema.get("properties") or {}
    values = {name: key for name in known if _is_key(name)} | {
        name: _as(_types(known.get(name)), value) for name, value in arguments.items()
    }
    try:
        # With a registry of its own, the validator fetches no address that a schema names.
        error = next(Draft202012Validator(schema, registry=Registry()).iter_errors(values), None)
    except Exception as fault:
        raise Refused("The tool's schema cannot be read.") from fault
    if error:
        raise Refused(f"The tool's schema does not allow this {'.'.join(map(str, error.path)) or 'call'}.")
    return values


def _is_key(name: str) -> bool:
    return re.sub(r"[\W_]", "", name).lower() == "idempotencykey"


def _types(field: object) -> set[str]:
    if not isinstance(field, dict):
        return set()
    own = field.get("type") or []
    return {*([own] if isinstance(own, str) else own)}.union(*map(_types, field.get("anyOf") or []))


def _as(types: set[str], value: str) -> object:
    if "string" not in types and not types.isdisjoint({"number", "integer"}):
        with suppress(ArithmeticError, ValueError):
            # "007" and "1e3" are not the orders 7 and 1000.
            if str(number := Decimal(value)) == value and number.is_finite():
                return int(number) if number == int(number) else float(number)
    return value
