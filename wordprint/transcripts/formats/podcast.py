"""The Podcast Namespace's JSON transcripts: segments with `speaker`, `startTime`, `endTime` and `body`."""

from wordprint.transcripts.formats.base import Draft, Renamer, carried_forward, turns_from_words
from wordprint.transcripts.formats.documents import document, objects_at, turn_from, value_at, with_new_labels
from wordprint.transcripts.source import Source

SUFFIXES: tuple[str, ...] = (".json",)


def recognises(source: Source) -> bool:
    return value_at(document(source), "segments", 0, "body") is not None


def read(source: Source) -> list[Draft]:
    segments = [
        turn_from(
            segment.get("speaker"), segment.get("body"), segment.get("startTime"), segment.get("endTime")
        )
        for segment in objects_at(source.json, "segments")
    ]
    spoken = [segment for segment in carried_forward(segments) if segment.text]
    # Some hosts give every word, space and comma a segment of its own.
    in_pieces = len(spoken) < len(segments) and not any(" " in segment.text for segment in spoken)
    return [Draft(turns=turns_from_words(spoken) if in_pieces else spoken, words=spoken)]


def rename(source: Source, renamer: Renamer) -> bytes:
    return with_new_labels(source, renamer)
