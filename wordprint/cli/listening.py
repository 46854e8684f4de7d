"""Audio among a command's inputs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer

import wordprint
from wordprint import ReadOptions, Recording
from wordprint.cli.inputs import recordings_in
from wordprint.cli.options import tell_unused
from wordprint.cli.terminal import complain, progress_bar, some_of, tell
from wordprint.transcripts.media import is_only_audio


def tell_if_unused(voice_model: str | None, audio: Path | None, paths: Sequence[Path] = ()) -> None:
    """`paths` are given where audio among them would be transcribed."""
    if voice_model and not audio and not any(map(is_only_audio, paths)):
        tell_unused("no voices are taken from audio", voice_model=voice_model)


@contextmanager
def recordings_heard(
    paths: Sequence[Path], reading: ReadOptions, audio: Path | None, voice_model: str | None
) -> Iterator[list[Recording]]:
    """Like `recordings_in`, with the voices in a folder of audio."""
    with recordings_in(paths, reading) as recordings:
        if not audio:
            yield recordings
            return
        listened = wordprint.listen(recordings, audio, model=voice_model, progress=progress_bar)
        if listened.without_audio:
            tell(f"{audio} has no audio for {some_of(listened.without_audio)}.")
        with _failing_after(listened.failures):
            yield listened.recordings


@contextmanager
def as_transcripts(
    paths: Sequence[Path],
    out: Path | None,
    *,
    language: str | None,
    model: str | None,
    voice_model: str | None,
) -> Iterator[list[Path]]:
    """The paths, with a transcript in place of each audio file and of each folder that holds only audio."""
    sounds = list(filter(is_only_audio, paths))
    if not sounds:
        tell_unused("there is no audio to transcribe", language=language, model=model)
        yield list(paths)
        return
    # A hidden folder, so that indexing the named copies does not meet these too.
    kept_in = out / ".transcripts" if out else None
    made = wordprint.transcribe(
        *sounds,
        out=kept_in,
        language=language,
        model=model,
        voice_model=voice_model,
        progress=progress_bar,
        notify=tell,
    )
    with _failing_after(made.failures):
        yield [*(path for path in paths if path not in sounds), *made.transcripts.values()]


@contextmanager
def _failing_after(failures: Sequence[str]) -> Iterator[None]:
    for failure in failures:
        complain(failure)
    yield
    if failures:
        raise typer.Exit(1)
