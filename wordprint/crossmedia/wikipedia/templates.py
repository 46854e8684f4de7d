"""What a template shows in running text. Only Wikipedia can expand one, so the common ones are imitated."""

import re
from collections.abc import Mapping

from wordprint.languages import any_of, classes

_LAYOUTS = classes("wikipedia.templates")
_SELF_NAMED = re.compile(any_of("wikipedia.self_named_patterns"))
_US_STATES = classes("wikipedia.us_states")
_SLOT = re.compile(r"\{([^{}]+)\}")
_ORDINAL_ENDINGS = {"1": "st", "2": "nd", "3": "rd"}


def is_shown(name: str) -> bool:
    return name.lower() in _LAYOUTS or name.lower() == "ushr" or bool(_SELF_NAMED.fullmatch(name))


def shown(name: str, arguments: Mapping[str, str]) -> str:
    """The text of a template that `is_shown`, from the text of its arguments."""
    if name.lower() == "ushr":
        return _house_district(arguments)
    if layout := _LAYOUTS.get(name.lower()):
        return _SLOT.sub(lambda slot: _filled(slot[1], arguments), layout)
    return f"{name} {arguments['1']}" if "1" in arguments else name


def _filled(slot: str, arguments: Mapping[str, str]) -> str:
    numbered = [value for key, value in arguments.items() if key.isdigit() and value]
    match slot:
        case "*":
            return " ".join(numbered)
        case "list":
            return "\n".join(numbered)
        case "last":
            return "".join(numbered[-1:])
    return next((arguments[key] for key in slot.split("|") if arguments.get(key)), "")


def _house_district(arguments: Mapping[str, str]) -> str:
    state, number = arguments.get("1", ""), arguments.get("2", "")
    ending = "th" if number[-2:-1] == "1" else _ORDINAL_ENDINGS.get(number[-1:], "th")
    seat = number + ending if number.isdigit() else "at-large"
    return f"{_US_STATES.get(state.upper(), state)}'s {seat} congressional district"
