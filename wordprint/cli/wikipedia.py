"""The command that adds biographies."""

from pathlib import Path
from typing import Annotated

from typer import Option

from wordprint.api.biographies import add_biographies
from wordprint.cli import options
from wordprint.cli.terminal import tell


def wikipedia(
    paths: Annotated[list[Path], Option("--from", help="JSON Lines of biographies.")],
    archive: options.ArchiveFolder = None,
) -> None:
    """Add biographies to the archive."""
    changes = add_biographies(options.open_archive(archive), paths=paths)
    tell(f"{changes['added']:,} added, {changes['replaced']:,} replaced, {changes['unchanged']:,} unchanged.")
