"""Whatever ffmpeg reads, as 16 kHz mono samples that stay on disk until they are needed."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from wordprint.errors import WordprintError
from wordprint.transcripts.problems import UnreadableError, blaming

RATE = 16_000
LONGEST_HOURS = 24

Floats = NDArray[np.float32]
Span = tuple[float, float]
"""A start and an end, in seconds."""

_SAMPLE = np.dtype("<i2")


class Sound:
    def __init__(self, path: Path, decoded: IO[bytes]) -> None:
        self.path, self._decoded = path, decoded
        self.seconds = decoded.seek(0, 2) / _SAMPLE.itemsize / RATE

    def between(self, start: float, end: float) -> Floats:
        first, last = (round(min(max(time, 0), self.seconds) * RATE) for time in (start, end))
        self._decoded.seek(first * _SAMPLE.itemsize)
        samples = np.frombuffer(self._decoded.read(max(0, last - first) * _SAMPLE.itemsize), _SAMPLE)
        return samples.astype(np.float32) / np.float32(2**15)


def require_ffmpeg() -> str:
    if ffmpeg := shutil.which("ffmpeg"):
        return ffmpeg
    raise WordprintError("Reading audio needs ffmpeg on the PATH: install it, as with apt install ffmpeg.")


@contextmanager
def decoded(path: Path) -> Iterator[Sound]:
    command = [
        *(require_ffmpeg(), "-nostdin", "-loglevel", "error"),
        *("-protocol_whitelist", "file", "-i", f"file:{path}"),  # a playlist must not reach the network
        *("-vn", "-af", "aresample=async=1:first_pts=0"),  # gaps become silence, so that times stay true
        *("-t", str(LONGEST_HOURS * 3600 + 1), "-ac", "1", "-ar", str(RATE), "-f", "s16le", "-"),
    ]
    with tempfile.TemporaryFile() as samples:
        with blaming(path):
            path.stat()
            done = subprocess.run(command, stdout=samples, stderr=subprocess.PIPE, check=False)
            sound = Sound(path, samples)
            if done.returncode or not sound.seconds:
                said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2].rpartition(": ")[2]
                raise UnreadableError(
                    f"ffmpeg reads no sound from it ({said or 'empty'}); check that it plays"
                )
            if sound.seconds > LONGEST_HOURS * 3600:
                raise UnreadableError(f"it is longer than {LONGEST_HOURS} hours; cut it into parts")
        yield sound
