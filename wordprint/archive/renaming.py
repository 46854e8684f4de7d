"""Renaming and merging people. Files and decisions keep their spellings, so each step can be taken back."""

from collections.abc import Iterable, Sequence

from wordprint.archive import people, recordings
from wordprint.archive.directory import Directory, Renaming, renamings
from wordprint.archive.store import Store
from wordprint.archive.tombstones import Tombstones
from wordprint.archive.versions import Version
from wordprint.errors import WordprintError
from wordprint.transcripts.labels import is_same_name
from wordprint.transcripts.namesakes import are_alike, bare, key_of, scoped, unscoped


def rename(store: Store, old: str, new: str) -> str:
    directory, name = Directory.kept_in(store), people.checked_name(new)
    person = people.find(store, directory, old).name
    shows = [each.show for each in people.speakers(store, directory).get(person, [])] or [None]
    targets = list(dict.fromkeys(scoped(name, show) for show in shows))
    others = directory.only([each.name for each in people.everyone(store, directory) if each.name != person])
    holders = {other for each in targets if (other := others.spelling(each)) and are_alike(each, other)}
    if holders and directory.person(targets[0]) != person:
        raise WordprintError(
            f"The archive already has {name}: if they are one person, merge them, "
            f"and if not, write “{name} (something that sets them apart)”."
        )
    if any(map(Tombstones(store, directory).person, targets)):
        raise WordprintError(f"{name} was forgotten: run `wordprint people allow` first.")
    _add_step(store, [*_own_spellings(directory, person), *targets[1:]], targets[0], is_merge=False)
    return name


def merge(store: Store, duplicate: str, into: str) -> None:
    directory = Directory.kept_in(store)
    person, kept = (people.find(store, directory, each).name for each in (duplicate, into))
    if person == kept:
        raise WordprintError(f"“{duplicate}” and “{into}” are one person already.")
    target = scoped(kept, unscoped(_own_spellings(directory, kept)[0])[1])
    _add_step(store, _own_spellings(directory, person), target, is_merge=True)


def unmerge(store: Store, alias: str) -> str:
    """Take back the merge, or else the rename, that made it an alias. Returns whose alias it was."""
    directory, steps = Directory.kept_in(store), renamings(store)
    name, path = directory.resolve(alias), _path(directory.spelling(alias) or alias, steps)
    merges = [each for each in path if each.is_merge]
    if not path or (not merges and is_same_name(bare(name), bare(alias))):
        raise WordprintError(f"“{alias}” is nobody's alias: `wordprint people list` shows the aliases.")
    wanted = merges[:1] or [each for each in path if are_alike(each.source, path[0].source)]
    # Someone may have been renamed to a name that was merged into them.
    first, last = path[0].source, path[-1].target
    wanted += [each for each in steps if are_alike(each.source, last) and are_alike(each.target, first)]
    store.sql.executemany("DELETE FROM renamings WHERE step = ?", [[each.step] for each in wanted])
    _attribute_again(store)
    return name


def keep_aliases(store: Store, old: Version, show: str | None) -> None:
    """When a recording moves to another show, its one-word names still mean whom they did."""
    names = {name for name in (*old.written, *(record.name for record in old.records)) if name}
    moves = {key_of(scoped(name, old.recording.show)): scoped(name, show) for name in names}
    steps = renamings(store)
    taken = {key_of(step.source) for step in steps}
    for step in steps:
        if (source := moves.get(key_of(step.source))) and key_of(source) not in taken:
            store.sql.execute("REPLACE INTO renamings VALUES (?, ?, ?, ?)", step._replace(source=source))


def _path(name: str, steps: Iterable[Renaming]) -> list[Renaming]:
    """The steps that led from a name to the person's present one."""
    path = []
    for step in steps:
        if are_alike(step.source, name) and (step.is_merge or not are_alike(step.target, name)):
            path.append(step)
            name = step.target
    return path


def _own_spellings(directory: Directory, person: str) -> list[str]:
    """Those of their present name. Their aliases follow by the earlier steps."""
    own = directory.spelling(person) or person
    return [each for each in directory.people.get(person, [person]) if are_alike(each, own)]


def _add_step(store: Store, sources: Sequence[str], target: str, *, is_merge: bool) -> None:
    [(step,)] = store.sql.execute("SELECT coalesce(max(step), 0) + 1 FROM renamings")
    rows = [(step, source, target, is_merge) for source in sources]
    store.sql.executemany("REPLACE INTO renamings VALUES (?, ?, ?, ?)", rows)
    _attribute_again(store)


def _attribute_again(store: Store) -> None:
    """Only these decisions compare one name with another."""
    directory, comparing = Directory.kept_in(store), "(ruled_out OR turn) AND undone IS NULL"
    for version in recordings.load_all(
        store, f"number IN (SELECT recording FROM decisions WHERE {comparing})"
    ):
        recordings.save(store, version, directory)
