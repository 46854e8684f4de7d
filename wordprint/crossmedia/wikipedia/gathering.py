"""A run from start to end: who is wanted, and whether from files or from Wikipedia."""

from dataclasses import dataclass
from pathlib import Path

from wordprint.crossmedia.wikipedia.choosing import Doubt, maybe_known, unfit_name
from wordprint.crossmedia.wikipedia.files import Files
from wordprint.crossmedia.wikipedia.importing import import_all, import_people
from wordprint.crossmedia.wikipedia.ledger import Ledger
from wordprint.crossmedia.wikipedia.pages import LANGUAGE_CODE, bare_key
from wordprint.crossmedia.wikipedia.wanted import Wanted, parse_names
from wordprint.errors import WordprintError
from wordprint.progress import Progress, step
from wordprint.transcripts.labels import name_parts, person_key
from wordprint.transcripts.source import check_encoding


@dataclass(frozen=True)
class BiographyRequest:
    names: list[str]
    paths: list[Path]
    everyone: bool
    language: str | None
    contact: str | None
    api_url: str | None
    encoding: str | None


def gather(request: BiographyRequest, ledger: Ledger, progress: Progress) -> None:
    check_encoding(request.encoding)
    language = (request.language or "en").lower()
    if not LANGUAGE_CODE.fullmatch(language):
        raise WordprintError(f"“{request.language}” is no code of a Wikipedia: give one such as en or fr.")
    if not (request.names or ledger.speakers or (request.paths and not request.everyone)):
        raise WordprintError("There is nobody to look up: give names or --from, or index transcripts first.")
    people = _people(request, language, ledger)

    if request.paths:
        files = Files(request.paths, request.encoding, request.language and language, ledger.directory)
        with step(progress, "Reading biographies"):
            if request.names or request.everyone:
                import_people(people, files, ledger)
            else:
                import_all(files, ledger)
        ledger.report.failures += map(str, files.problems)
    else:
        from wordprint.crossmedia.wikipedia.client import WikiClient
        from wordprint.crossmedia.wikipedia.fetching import fetch

        client = WikiClient(request.api_url or f"https://{language}.wikipedia.org/w/api.php", request.contact)
        fetch(people, client, language, ledger, progress)


def _people(request: BiographyRequest, language: str, ledger: Ledger) -> list[Wanted]:
    """Those who can be looked up. The others go in the report."""
    people = parse_names(request.names, language, ledger.directory)
    if request.everyone:
        named = {person_key(each.name) for each in people}
        for name in sorted(name for key, name in ledger.speakers.items() if key not in named):
            if len(name_parts(name)) > 1 and not any(map(str.isdigit, name)):
                people.append(Wanted(name))
            else:
                ledger.report.pseudonyms.append(name)
    doubts = ledger.write(filter(None, (unfit_name(each.name) or _double(each, ledger) for each in people)))
    doubted = {doubt.name for doubt in doubts if doubt}
    return [each for each in people if each.name not in doubted]


def _double(wanted: Wanted, ledger: Ledger) -> Doubt | None:
    """`Adam Smith (politician)` would be a second candidate beside the archive's own Adam Smith."""
    speaker = ledger.speakers.get(bare_key(wanted.name))
    if speaker and not wanted.title and person_key(wanted.name) not in ledger.speakers:
        return maybe_known(wanted.name, speaker)
    return None
