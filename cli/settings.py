"""Reading the settings and a command's input, with faults put as sentences."""

import tomllib
from collections.abc import Callable
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_settings import SettingsError

from tierone.domain.errors import Refused
from tierone.domain.fields import Email, explain
from tierone.domain.settings.settings import Settings

Record = TypeVar("Record")


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        raise Refused(f"A setting is wrong, in tierone.toml or a TIERONE_ variable: {explain(error)}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Refused(f"tierone.toml cannot be read: {error}") from None
    except SettingsError as error:
        raise Refused(f"A TIERONE_ variable must hold JSON: {error}") from None


def valid(make: Callable[[], Record]) -> Record:
    try:
        return make()
    except ValidationError as error:
        raise Refused(explain(error)) from None


def address(email: str) -> str:
    return valid(lambda: TypeAdapter[str](Email).validate_python(email))
