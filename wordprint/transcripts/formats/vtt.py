"""WebVTT: cues with voice tags (Teams, podcasts) or with a prefix (Zoom, Descript, WhisperX)."""

from collections.abc import Sequence

from wordprint.transcripts.formats import cues
from wordprint.transcripts.formats.base import label_with_role, only_one, require_times, timed
from wordprint.transcripts.model import Recording, Turn
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_text, clock_time

SUFFIXES: tuple[str, ...] = (".vtt",)
read, rename = cues.read, cues.rename


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith("WEBVTT")


def write(recordings: Sequence[Recording]) -> str:
    recording = only_one(recordings, "WebVTT")
    require_times(recordings, "WebVTT")
    return "WEBVTT\n" + "".join(
        f"\n{clock_time(start)} --> {clock_time(end)}\n{_payload(turn)}\n"
        for turn, start, end in timed(recording)
    )


def _payload(turn: Turn) -> str:
    text, label = cues.escape_all(clean_text(turn.text)).replace("{\\", "&#123;\\"), label_with_role(turn)
    return f"<v {cues.escape_all(clean_text(label))}>{text}</v>" if label else text
