"""The facade through which the commands and the page reach an archive, and the types that it returns."""

from wordprint.api.archive import Archive
from wordprint.api.reports import Indexed, Status
from wordprint.archive.decision_log import DecisionLog
from wordprint.archive.versions import Record

__all__ = ["Archive", "DecisionLog", "Indexed", "Record", "Status"]
