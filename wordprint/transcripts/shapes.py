"""Checking that the JSON which wordprint wrote is still as it should be, before any of it is used."""

from types import NoneType
from typing import Any, TypeVar, get_args

import msgspec

Shape = TypeVar("Shape")


def object_with(**types: Any) -> Any:
    """The type of an object with at least these keys. One that may be null may be missing."""
    fields = [(key, it, None if NoneType in get_args(it) else msgspec.NODEFAULT) for key, it in types.items()]
    return msgspec.defstruct("Object", fields, kw_only=True)


def checked(value: object, shape: type[Shape], file: str) -> Shape:
    """The value as that type. Otherwise a ValueError names the file, and the place in it."""
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as fault:
        raise ValueError(f"{file}: {fault}") from None
