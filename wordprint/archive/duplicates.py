"""Names that may well be one person's."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from wordprint.archive.directory import Directory
from wordprint.archive.people import everyone, speakers
from wordprint.archive.store import Store
from wordprint.transcripts.labels import is_same_name, name_parts
from wordprint.transcripts.namesakes import bare, resemblance

_LARGEST_GROUP = 200


@dataclass(frozen=True)
class Duplicate:
    name: str
    """The less used of the two."""
    of: str
    reason: str


def likely_duplicates(store: Store) -> list[Duplicate]:
    """Pairs with alike names who never speak in one recording. Brackets and numbers set people apart."""
    directory = Directory.kept_in(store)
    heard_in = {name: {each.recording for each in own} for name, own in speakers(store, directory).items()}
    names = [it.name for it in everyone(store, directory) if not re.search(r"[\d(]", bare(it.name))]
    parts = {name: name_parts(bare(name)) for name in names}
    sharing = defaultdict(list)
    for name in sorted(
        parts, key=lambda name: (len(parts[name]) > 1, len(heard_in.get(name, ())), len(name))
    ):
        for part in {*parts[name], "".join(parts[name])}:
            sharing[part].append(name)
    found = {}
    for group in sharing.values():
        for name, other in combinations(group[-_LARGEST_GROUP:], 2):
            reason = resemblance(parts[name], parts[other], is_only_match=len(group) == 2)
            have_met = heard_in.get(name, set()) & heard_in.get(other, set())
            if reason and (not have_met or is_same_name(name, other)):
                found[name, other] = Duplicate(name, other, reason)
    return [found[pair] for pair in sorted(found)]
