"""An archive as plain files."""

import shutil
import uuid
from pathlib import Path

from wordprint.archive import Store, exporting
from wordprint.errors import WordprintError


def export(archive: Path, out: Path) -> int:
    """The export appears whole or not at all. Returns the number of its transcripts."""
    draft = out.resolve().with_name(f".{uuid.uuid4().hex}.part")
    try:
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise WordprintError(f"{out} is in use: export to a new or empty folder.")
        with Store.open(archive) as store:
            store.sql.execute("BEGIN")  # one state of the store, whatever is decided meanwhile
            count = exporting.write(store, draft)
        out.mkdir(exist_ok=True)
        for part in sorted(draft.iterdir(), key=lambda part: part.name == exporting.EXPORT_FILE):
            shutil.move(part, out)
    except OSError as error:
        raise WordprintError(
            f"Cannot write to {out} ({error.strerror or error}): choose a folder that you may write to."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return count
