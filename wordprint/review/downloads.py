"""The named files, as one download."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from wordprint.api.copies import write_copies
from wordprint.review.desk import Desk, Sheet
from wordprint.transcripts.manifest import Manifest


def download(desk: Desk, sheets: Sequence[Sheet]) -> tuple[str, bytes]:
    """A name and its content. A lone file comes as it is, unless its guesses need their manifest."""
    sources = {sheet.recording.source for sheet in sheets}
    with desk.lock:
        whole_files = [sheet for sheet in desk.sheets if sheet.recording.source in sources]
        answers = [answer for sheet in whole_files for answer in sheet.answers]
    with TemporaryDirectory() as name:
        folder = Path(name)
        files = write_copies([sheet.recording for sheet in whole_files], answers, folder, desk.reading)
        if len(files) == 1 and not any(each.names for each in Manifest.load(folder).guesses):
            return files[0].name, files[0].read_bytes()
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as bundle:
            for file in sorted(folder.rglob("*")):
                bundle.write(file, file.relative_to(folder))
        return "named-transcripts.zip", content.getvalue()
