"""An archive as plain files."""

import shutil
import uuid
from pathlib import Path

from wordprint.archive import exporting
from wordprint.archive.opening import reading
from wordprint.errors import WordprintError, cannot_write
from wordprint.transcripts.folders import EXPORT_FILE

_DRAFT = ".*.part"


def export(archive: Path, out: Path) -> int:
    """The export appears whole or not at all. Returns the number of its transcripts."""
    # A folder that exists may be a disk of its own, or the only place that can be written to.
    home = out if out.is_dir() else out.resolve().parent
    draft = home / _DRAFT.replace("*", uuid.uuid4().hex)
    try:
        if out.exists() and not (out.is_dir() and all(each.match(_DRAFT) for each in out.iterdir())):
            raise WordprintError(f"{out} exists and is not empty: export to a new or empty folder.")
        with reading(archive) as store:
            count = exporting.write(store, draft)
        if home == out:
            _move_out_of(draft)
        else:
            draft.rename(out.resolve())
    except OSError as error:
        raise cannot_write(out, error) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return count


def _move_out_of(draft: Path) -> None:
    """Everything goes up into the draft's folder, the list of contents last, or else back again."""
    names = sorted((part.name for part in draft.iterdir()), key=lambda name: name == EXPORT_FILE)
    try:
        for name in names:
            (draft / name).rename(draft.parent / name)
    except BaseException:
        for name in names:
            if not (draft / name).exists():
                (draft.parent / name).rename(draft / name)
        raise
