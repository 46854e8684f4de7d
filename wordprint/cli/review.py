"""The `review` command."""

import sys
from contextlib import suppress
from typing import Annotated

from typer import Option

import wordprint
from wordprint import IdentifyOptions, ReadOptions, WordprintError
from wordprint.cli import options
from wordprint.cli.inputs import with_read_options
from wordprint.cli.listening import recordings_heard
from wordprint.cli.options import open_archive
from wordprint.cli.terminal import some_of, tell


@with_read_options
def review(
    paths: options.Paths,
    archive: options.ArchiveFolder = None,
    engine: options.EngineUrl = None,
    audio: options.AudioFolder = None,
    voices: Annotated[bool, Option("--voices", help="Weigh and learn the voices in --audio too.")] = False,
    voice_model: options.VoiceModel = None,
    cast: options.Cast = None,
    min_probability: options.MinProbability = IdentifyOptions.min_probability,
    relabel: options.Relabel = False,
    port: Annotated[int, Option(min=0, max=65535, help="The port.", show_default="any free one")] = 0,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    *,
    reading: ReadOptions,
) -> None:
    """Check and correct the names in a browser. Each decision is saved at once."""
    import webbrowser

    from wordprint.acoustic.pairing import PLAYABLE_FIRST, beside, pair
    from wordprint.review import ReviewSession, serving

    if voices and not audio:
        raise WordprintError("--voices needs the audio: name its folder with --audio.")
    guests = wordprint.read_cast(cast, reading.encoding) if cast else {}
    how = IdentifyOptions(min_probability=min_probability, cast=guests, relabel=relabel)
    with recordings_heard(paths, reading, audio if voices else None, voice_model) as recordings:
        sounds = pair(recordings, audio, PLAYABLE_FIRST) if audio else beside(recordings)
        if audio and not voices and (silent := [each.id for each in recordings if each.id not in sounds]):
            tell(f"{audio} has no audio for {some_of(silent)}.")
        session = ReviewSession(open_archive(archive, engine), recordings, how, reading, sounds)
        with serving(session, port) as server, suppress(KeyboardInterrupt):
            print(server.url, flush=True)
            tell("Review the names at that address. Each decision is saved at once; press Ctrl+C to stop.")
            if browser and sys.stdout.isatty():
                webbrowser.open(server.one_time_url())
            server.wait()
