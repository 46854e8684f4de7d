"""Put real names on the anonymous speakers of a transcript."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wordprint.public import *  # noqa: F403
else:
    # The names load when one is first used, so that the command is ready for Ctrl-C before NumPy loads.

    def __getattr__(name):
        if name not in __dir__():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        public = import_module("wordprint.public")
        globals().update({name: getattr(public, name) for name in ["__all__", *public.__all__]})
        return list(globals())
