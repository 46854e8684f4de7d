"""The parameters that an archive keeps."""

import math
from dataclasses import dataclass, replace

from wordprint.errors import WordprintError


@dataclass(frozen=True)
class Settings:
    k1: float = 1.2
    b: float = 0.75
    alpha: float = 0.5
    min_seconds: float = 0.0
    """People with less speech than this are left out of the index. The paper uses 10."""

    def __post_init__(self) -> None:
        for name, is_valid, allowed in (
            ("k1", 0 <= self.k1 < math.inf, "0 or more"),
            ("b", 0 <= self.b <= 1, "from 0 to 1"),
            ("alpha", 0 < self.alpha < 1, "above 0 and below 1"),
            ("min_seconds", 0 <= self.min_seconds < math.inf, "0 or more"),
        ):
            if not is_valid:
                raise WordprintError(f"{name} is {getattr(self, name)}, but must be {allowed}.")

    def overridden(self, **values: float | None) -> "Settings":
        return replace(self, **{name: value for name, value in values.items() if value is not None})
