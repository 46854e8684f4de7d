"""Names that may well be one person's."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from wordprint.archive.directory import Directory, unscoped
from wordprint.archive.people import everyone, speakers
from wordprint.archive.store import Store
from wordprint.transcripts.labels import is_same_name, name_parts

_SHORTEST_MISSPELT = 8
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
    bare = {person.name: unscoped(person.name)[0] for person in everyone(store, directory)}
    parts = {
        name: name_parts(own) for name, own in bare.items() if not any(c.isdigit() or c == "(" for c in own)
    }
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


def resemblance(one: list[str], other: list[str], *, is_only_match: bool) -> str | None:
    from jellyfish import damerau_levenshtein_distance

    short, long = sorted((one, other), key=lambda parts: (len(parts), len(parts[0])))
    if "".join(short) == "".join(long):
        return "the same name in another show" if len(long) == 1 else "the same but for accents or spacing"
    if len(short) == 1:
        return "the only full name with that word" if is_only_match else None
    if sorted(short) == sorted(long):
        return "the same words in another order"
    if set(short) < set(long):
        return "the same but for a title or a middle name"
    if short[1:] == long[1:] and long[0].startswith(short[0]):
        return "a shortened first name"
    letters = "".join(short), "".join(long)
    if len(letters[0]) >= _SHORTEST_MISSPELT and damerau_levenshtein_distance(*letters) == 1:
        return "one letter apart"
    return None
