"""Telling audio and video from transcripts, by their names."""

from pathlib import Path

from wordprint.transcripts.folders import files_in, suffix_of
from wordprint.transcripts.formats.detection import BY_MERIT

SUFFIXES_BEST_FIRST = """
    .wav .bwf .w64 .flac .aif .aiff .aifc .caf .au .sph .wv .ape .opus .m4a .m4b .aac .ogg .oga .mka .mp3
    .mp2 .mpga .ac3 .wma .spx .amr .dss .ra .mkv .mov .mxf .mp4 .m4v .webm .ogv .avi .wmv .asf .mpg .mpeg
    .m2ts .mts .ts .vob .dv .flv .rm .3gp
""".split()  # noqa: SIM905
_TRANSCRIPT_SUFFIXES = frozenset(suffix for format in BY_MERIT for suffix in format.SUFFIXES)


def is_audio(path: Path) -> bool:
    """Whether the name is that of audio or video."""
    return path.suffix.lower() in SUFFIXES_BEST_FIRST


def is_only_audio(path: Path) -> bool:
    """Whether this is an audio file, or a folder of them with no transcripts."""
    files = list(files_in(path, lambda path, fault: None))
    return any(map(is_audio, files)) and not any(suffix_of(file) in _TRANSCRIPT_SUFFIXES for file in files)
