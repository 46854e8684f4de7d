"""Checking that the JSON which wordprint wrote is still as it should be, before any of it is used."""

from typing import Any

from wordprint.transcripts.problems import shown


def check_shape(value: Any, shape: Any, name: str) -> None:
    """Raise ValueError unless the value called `name` has a shape, which is one of these:

    - `[shape]`, for a list of any length;
    - `{"key": shape}`, for an object, where a missing key counts as null; `{str: shape}` for any keys;
    - a type, a function that says whether a value will do, None for null, or a tuple of any of these.
    """
    if isinstance(shape, list) and isinstance(value, list):
        for index, item in enumerate(value):
            check_shape(item, shape[0], f"{name}[{index}]")
    elif isinstance(shape, dict) and isinstance(value, dict):
        for key in value if str in shape else shape:
            check_shape(value.get(key), shape.get(key, shape.get(str)), f"{name}[{shown(key)}]")
    elif not _fits(value, shape):
        raise ValueError(f"{name} is {'missing' if value is None else shown(value)}")


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, tuple):
        return any(_fits(value, choice) for choice in shape)
    if isinstance(shape, type):
        return type(value) is shape
    return bool(shape(value)) if callable(shape) else value is shape
