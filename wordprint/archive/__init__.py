"""The archive's SQLite store: the truth from which every index is derived."""

from wordprint.archive.settings import Settings
from wordprint.archive.store import STORE_FILE, Store

__all__ = ["STORE_FILE", "Settings", "Store"]
