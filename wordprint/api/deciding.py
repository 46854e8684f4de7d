"""A person's decisions about labels."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from wordprint.archive import Store, decisions, identity, recordings
from wordprint.archive.opening import reading
from wordprint.archive.versions import Decision, Record
from wordprint.arguments import several, several_of
from wordprint.errors import WordprintError
from wordprint.transcripts import Recording
from wordprint.transcripts.matching import Speech


class Decisions:
    """`Archive.decisions`. Each call is saved at once, and the index is rebuilt when it is next asked."""

    def __init__(self, folder: Path, transaction: Callable[..., AbstractContextManager[Store]]) -> None:
        self._folder, self._transaction = folder, transaction

    def confirm(self, recording: Recording, *made: Decision) -> list[Record]:
        """Record decisions about one recording. The speech of a confirmed label joins its person's."""
        return self.confirm_all([(recording, made)])

    def confirm_all(self, made: Iterable[tuple[Recording, Sequence[Decision]]]) -> list[Record]:
        """Record decisions about several recordings as one step: all of them or none."""
        listed = list(made)
        several_of(Recording, [recording for recording, _ in listed], "decide about one recording at a time")
        for recording, own in listed:  # before a new archive is made for them
            speech = Speech(recording)
            for decision in own:
                decisions.checked_against(speech, decision)
        with self._transaction(create=True) as store:
            return decisions.make(store, listed)

    def undo(self, numbers: Iterable[int] | None = None) -> list[Record]:
        """Take back some decisions, by their numbers in the history, or else the last step."""
        with self._transaction() as store:
            if numbers is None and not (numbers := [each.number for each in decisions.last_step(store)]):
                raise WordprintError("There is no decision to undo.")
            return decisions.undo(store, several(numbers))

    def history(self, recording_id: str | None = None) -> list[Record]:
        """Every decision, or those about one recording, oldest first. Undone ones are included."""
        with reading(self._folder) as store:
            if recording_id is None:
                return recordings.history(store)
            return recordings.history(store, "id = ?", identity.find(store, recording_id))
