"""The named files, as one download."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from wordprint import write_copies
from wordprint.errors import WordprintError
from wordprint.review.session import ReviewedRecording, ReviewSession
from wordprint.transcripts import ReadOptions, Recording, read_transcripts
from wordprint.transcripts.folders import as_id
from wordprint.transcripts.manifest import Manifest


def download(session: ReviewSession, items: Sequence[ReviewedRecording]) -> tuple[str, bytes]:
    """A name and its content. A lone file comes as it is, unless its guesses need their manifest."""
    sources = {item.recording.source for item in items}
    with session.lock:
        session.settle()
        whole_files = [item for item in session.items if item.recording.source in sources]
        answers = [answer for item in whole_files for answer in session.answers(item)]
    with TemporaryDirectory() as name:
        folder = Path(name)
        recordings = [item.recording for item in whole_files]
        files = write_copies(recordings, answers, folder, session.reading)
        _refuse_changed(recordings, session.reading or ReadOptions())
        if len(files) == 1 and not any(each.names for each in Manifest.load(files[0].parent).guesses):
            return as_id(files[0].name), files[0].read_bytes()
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as bundle:
            for file in sorted(folder.rglob("*")):
                bundle.write(file, as_id(file.relative_to(folder).as_posix()))
        return "named-transcripts.zip", content.getvalue()


def _refuse_changed(recordings: Sequence[Recording], reading: ReadOptions) -> None:
    """Copies are made from the files as they are now, and the names are for the files as they were read."""
    sources = dict.fromkeys(each.source for each in recordings if each.source)
    on_disk = set(map(_content, read_transcripts(sources, reading).recordings))
    for recording in recordings:
        if _content(recording) not in on_disk:
            raise WordprintError(
                f"{recording.source} has changed since the review began: start `wordprint review` again. "
                "Your decisions are saved."
            )


def _content(recording: Recording) -> tuple[object, ...]:
    return recording.source, recording.named_after_file or recording.id, recording.turns
