"""Names that may well be one person's."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from wordprint.archive.people import everyone
from wordprint.archive.store import Store
from wordprint.transcripts.labels import name_parts, person_key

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
    heard_in = defaultdict(set)
    for person, recording in store.sql.execute("SELECT person, recording FROM speakers"):
        heard_in[person].add(recording)
    names = [p.name for p in everyone(store) if not any(c.isdigit() or c == "(" for c in p.name)]
    names.sort(key=lambda name: (len(name_parts(name)) > 1, len(heard_in[person_key(name)]), len(name)))

    sharing = defaultdict(list)
    for name in names:
        for part in set(name_parts(name)):
            sharing[part].append(name)
    found = {}
    for group in sharing.values():
        for name, other in combinations(group[-_LARGEST_GROUP:], 2):
            reason = _resemblance(name_parts(name), name_parts(other), is_only_match=len(group) == 2)
            if reason and not heard_in[person_key(name)] & heard_in[person_key(other)]:
                found[name, other] = Duplicate(name, other, reason)
    return [found[pair] for pair in sorted(found)]


def _resemblance(one: list[str], other: list[str], *, is_only_match: bool) -> str | None:
    from jellyfish import damerau_levenshtein_distance

    short, long = sorted((one, other), key=lambda parts: (len(parts), len(parts[0])))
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
