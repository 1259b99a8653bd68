"""The public surface, as one line for each thing with the names that it has.

`python -m tests.release.surface` rewrites `surface.txt`.
"""

import tempfile
from inspect import Parameter, signature
from pathlib import Path

import click

import tierone
from scripts.write_docs import command_contexts
from tierone import Desk, Inquiry, Reply, Settings
from tierone.server.app import create_app

PINNED = Path(__file__).with_name("surface.txt")
METHODS = ["__init__", "ask", "ingest", "search", "learn", "close"]


def surface(desk):
    """A name that a caller must give ends with `!`, so making one required also changes the surface."""
    found = {"exports": set(tierone.__all__)}
    for method in METHODS:
        arguments = [one for one in signature(getattr(Desk, method)).parameters.values() if one.name != "senders"]
        found[f"Desk.{method}"] = {one.name + "!" * (one.default is Parameter.empty) for one in arguments[1:]}
    for model in (Inquiry, Reply):
        schema = model.model_json_schema()
        found[model.__name__] = set(fields(schema, schema, given=model is Inquiry))
    schema = Settings.model_json_schema(by_alias=False)
    found["settings"] = set(fields(schema, schema))
    for context in command_contexts():
        found[context.command_path] = {name for one in context.command.params for name in flags(one)}
    api = create_app(desk).openapi()
    for path, methods in api["paths"].items():
        for method, route in methods.items():
            found[f"{method.upper()} {path}"] = set(of_route(route, api))
    return found


def flags(parameter):
    names = [*parameter.opts, *parameter.secondary_opts]
    return [
        (name if isinstance(parameter, click.Option) else name.upper()) + "!" * parameter.required for name in names
    ]


def of_route(route, api):
    for one in route.get("parameters", []):
        if one["in"] == "query":
            yield f"?{one['name']}{'!' * one['required']}"
    for body in route.get("requestBody", {}).get("content", {}).values():
        yield from fields(body.get("schema", {}), api, "<", given=True)
    for status, response in route["responses"].items():
        for body in response.get("content", {}).values() if status.startswith("2") else []:
            yield from fields(body.get("schema", {}), api, ">")


def fields(schema, root, prefix="", *, given=False):
    if "$ref" in schema:
        target = root
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        schema = target
    for inner in [*schema.get("anyOf", []), *schema.get("patternProperties", {}).values(), schema.get("items")]:
        if inner:
            yield from fields(inner, root, prefix, given=given)
    for name, inner in schema.get("properties", {}).items():
        below = list(fields(inner, root, f"{prefix}{name}.", given=given))
        yield from below or [prefix + name + "!" * (given and name in schema.get("required", []))]


def pinned():
    lines = (line.partition(":") for line in PINNED.read_text().splitlines())
    return {thing: set(names.split()) for thing, _, names in lines}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Desk(Settings().for_scratch(Path(home))) as desk:
        PINNED.write_text("".join(" ".join([f"{key}:", *sorted(names)]) + "\n" for key, names in surface(desk).items()))
