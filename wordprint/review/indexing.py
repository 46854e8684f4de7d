"""Rebuilding the index in the pauses of a review."""

import os
import subprocess
import sys
import threading
import time

from wordprint import Archive, WordprintError
from wordprint.review.session import ReviewSession

_ENGINE = "WORDPRINT_ENGINE"
_FAILED = "Your decisions are saved, but the index could not be rebuilt."


class BackgroundIndexer(threading.Thread):
    """The work is done by a process of its own: a thread would keep the interpreter from answering."""

    def __init__(self, session: ReviewSession, pause: float) -> None:
        super().__init__(daemon=True)
        self._session, self._archive, self._pause = session, session.archive, pause
        self._indexed_revision = self._archive.revision
        self._stopping = threading.Event()
        self._process: subprocess.Popen[str] | None = None
        self.failure: str | None = None

    @property
    def is_behind(self) -> bool:
        return self._indexed_revision != self._archive.revision

    def run(self) -> None:
        while not self._stopping.wait(min(1, self._pause)):
            try:
                if time.monotonic() - self._session.last_change >= self._pause and self.is_behind:
                    self._rebuild()
            except WordprintError as error:
                self.failure = str(error)

    def stop(self) -> None:
        self._stopping.set()
        while self.is_alive():
            if self._process:
                self._process.terminate()
            self.join(0.1)

    def _rebuild(self) -> None:
        archive, revision = self._archive, self._archive.revision
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import main; main()", str(archive.folder)],
            env=os.environ | {_ENGINE: archive.engine_url or ""},
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        complaint = self._process.communicate()[1].strip().rpartition("\n")[2]
        if self._stopping.is_set():
            return
        self.failure = f"{_FAILED} {complaint.strip()}" if self._process.returncode else None
        if (built_at := self._session.live.use_latest_index(self._stopping)) and not self.failure:
            revision = built_at
        self._indexed_revision = revision


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        Archive(sys.argv[1], engine=os.environ[_ENGINE] or None).refresh()
    except WordprintError as error:
        sys.exit(" ".join(str(error).split()))
