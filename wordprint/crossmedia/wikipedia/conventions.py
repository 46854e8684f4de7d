"""How the English and French Wikipedias write things, as conventions.toml lists it."""

import re
import tomllib
from pathlib import Path

_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

BACK_MATTER = frozenset(_LISTED["back_matter"])
HIDDEN_NAMESPACES = frozenset(_LISTED["hidden_namespaces"])
DISAMBIGUATIONS = frozenset(_LISTED["disambiguations"])
HATNOTES: dict[str, int] = {name: at for at, names in enumerate(_LISTED["hatnotes"]) for name in names}
HIDDEN_FIELDS = re.compile(_LISTED["hidden_fields"], re.IGNORECASE)
SELF_NAMED = re.compile(_LISTED["self_named"])
LAYOUTS: dict[str, str] = {name: layout for layout, names in _LISTED["templates"].items() for name in names}
US_STATES: dict[str, str] = _LISTED["us_states"]
