"""The passes that one recording still needs. Each is written as it ends, so none is made twice."""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

from wordprint.acoustic.outputs import Output
from wordprint.acoustic.speech import Stretch
from wordprint.acoustic.transcriber import Options, Pass, Transcriber
from wordprint.progress import Item
from wordprint.transcripts import Recording, Turn, entry_for
from wordprint.transcripts.dates import date_in_name
from wordprint.transcripts.folders import stem_of
from wordprint.transcripts.listings import Metadata


@dataclass(frozen=True)
class News:
    """The names for a second pass."""

    names_in: Callable[[Recording], list[str]]
    origin: Mapping[str, object]
    """What a transcript records of where they came from."""
    metadata: Mapping[str, Metadata]
    date: datetime.date | None

    def date_of(self, audio: Path, transcript: Path) -> datetime.date | None:
        listed = listed_for(self.metadata, audio, transcript) or Metadata()
        return listed.date or self.date or date_in_name(audio.name)


def listed_for(listing: Mapping[str, Item], *files: Path) -> Item | None:
    """A listing may name a recording's audio or its transcript."""
    recordings = (Recording(stem_of(file), (), source=file, named_after_file=True) for file in files)
    return next(filter(None, (entry_for(listing, recording) for recording in recordings)), None)


@dataclass(frozen=True)
class _Hints:
    """What a pass was told, as its transcript records it."""

    hotwords: list[str]
    names_from_news: list[str]
    second_pass: dict[str, object] | None

    @property
    def names(self) -> list[str]:
        """The prompt is cut from the end, and a guest is likelier than any name in the news."""
        return [*self.hotwords, *self.names_from_news]


class Job:
    def __init__(
        self, transcriber: Transcriber, audio: Path, target: Path, hotwords: list[str], news: News | None
    ) -> None:
        self._transcriber, self._audio, self._hotwords, self._news = transcriber, audio, hotwords, news
        self._output = Output(audio, target)
        self._date = news.date_of(audio, target) if news else None
        self._second_pass = {**news.origin, "date": self._date and str(self._date)} if news else None

    def is_done(self) -> bool:
        asked = {"hotwords": self._hotwords or None, "second_pass": self._second_pass}
        return self._output.is_done(asdict(self._transcriber.options) | asked)

    def run(self, notify: Callable[[str], None]) -> None:
        """What this run does not ask for stays as the last pass had it."""
        self._output.prepare()
        heard, given = self._earlier() or self._first()
        wanted = replace(given, hotwords=self._hotwords or given.hotwords)
        if self._news:
            found = self._news.names_in(self._recording(heard))
            wanted = replace(wanted, names_from_news=found, second_pass=self._second_pass)
            if not found:
                notify(f"The articles suggest no new name for {self._audio}.")
        if wanted.names and wanted.names != given.names:
            notify(f"Hearing {self._audio} again, with the likely names.")
            heard = self._transcriber.again(self._audio, heard, wanted.names)
        if wanted != given:
            self._write(heard, wanted)

    def _first(self) -> tuple[Pass, _Hints]:
        heard, hints = self._transcriber(self._audio), _Hints([], [], None)
        self._write(heard, hints)
        return heard, hints

    def _earlier(self) -> tuple[Pass, _Hints] | None:
        """The pass that is on file, unless other options are asked for."""
        if not (made := self._output.made_with(asdict(self._transcriber.options))):
            return None
        document, origin = made
        options = Options(*(origin[each.name] for each in fields(Options)))
        hints = _Hints(*(origin[each.name] for each in fields(_Hints)))
        return Pass(document, options, [Stretch(*each) for each in origin["stretches"]]), hints

    def _recording(self, heard: Pass) -> Recording:
        turns = tuple(Turn(segment.get("speaker"), segment["text"]) for segment in heard.document["segments"])
        return Recording(stem_of(self._audio), turns, date=self._date)

    def _write(self, heard: Pass, hints: _Hints) -> None:
        stretches = [(each.speaker, float(each.start), float(each.end)) for each in heard.stretches]
        self._output.write(heard.document, asdict(heard.options) | asdict(hints) | {"stretches": stretches})
