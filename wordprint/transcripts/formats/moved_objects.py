"""Giving speech to another speaker in any tool's JSON, wherever the tool repeats its label."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from wordprint.transcripts.formats.objects import Object, Objects, all_objects, is_plain, items_at, value_at
from wordprint.transcripts.formats.speech_lists import SpeechList
from wordprint.transcripts.formats.splitting import Keys, split_record
from wordprint.transcripts.json_text import Place, Replacement
from wordprint.transcripts.renaming import Renamer


def moved_objects(data: Any, speech: SpeechList, renamer: Renamer) -> dict[Place, Replacement]:
    """What replaces each object that has moved speech. `data` is what `speech` reads."""
    tool, objects = speech.tool, dict(all_objects(data))
    everything = Objects(list(objects.values()))
    label_places = everything.places(tool.speaker)

    def labelled(item: Object, name: str | None) -> Object:
        own = next((it for it in label_places if is_plain(value_at(item, *it))), None)
        return _with_value(item, own, name) if own and name else item

    word_names = _names(speech.word_texts, renamer)
    moved = {id(speech.words.items[number]): name for number, name in word_names.items()}
    # Some tools list each word again, or keep the labels apart from the words.
    word_spans = list(speech.spans(speech.words))
    by_time = {
        word_spans[number]: name for number, name in word_names.items() if word_spans[number][0] is not None
    }
    layouts = defaultdict(list)
    for item in objects.values() if by_time else ():
        layouts[tuple(item)].append(item)
    for items in layouts.values():
        for item, span in zip(items, speech.spans(Objects(items)), strict=True):
            if span in by_time:
                moved.setdefault(id(item), by_time[span])
    new = {id(item): [labelled(item, moved[id(item)])] for item in objects.values() if id(item) in moved}
    new |= _turns(speech, renamer, moved, labelled)
    return {place: new[id(item)] for place, item in objects.items() if id(item) in new}


def _names(texts: Sequence[Any], renamer: Renamer) -> dict[int, str]:
    parts = renamer.parts(None, [text if isinstance(text, str) else "" for text in texts])
    return {number: name for number, own in parts.items() if (name := own[0].name)}


def _turns(
    speech: SpeechList,
    renamer: Renamer,
    moved: dict[int, str],
    labelled: Callable[[Object, str | None], Object],
) -> Iterator[tuple[int, list[Object]]]:
    """A turn is split where its text changes speaker, or else where its own words do."""
    tool, turns = speech.tool, speech.turns
    texts = [text if isinstance(text, str) else "" for text in turns.column(tool.text)]
    fields = (turns.places(paths) for paths in (tool.text, tool.start, tool.end))
    keys = Keys(None, *(next((it[0] for it in places if len(it) == 1), None) for places in fields))
    parts = renamer.parts(None, texts)
    for number, turn in enumerate(turns.items):
        words = items_at(turn, (tool.turn_words,))
        runs = [(name, list(run)) for name, run in groupby(words, lambda word: moved.get(id(word)))]
        names = [each.name for each in parts[number]] if number in parts else [name for name, _ in runs]
        if not any(names):
            continue
        unnamed = [each._replace(name=None) for each in parts.get(number, ())]
        pieces = list(split_record(turn, keys, unnamed, None)) or [dict(turn) for _ in names]
        if len(runs) == len(pieces):
            for piece, (name, run) in zip(pieces, runs, strict=True):
                piece[tool.turn_words] = [labelled(word, name) for word in run]
                for key, word in ((keys.start, run[0]), (keys.end, run[-1])) if len(runs) > 1 else ():
                    piece |= {key: word[key]} if key in piece and key in word else {}
        yield id(turn), list(map(labelled, pieces, names))


def _with_value(item: Any, place: Place, value: str) -> Any:
    if not place:
        return value
    copy = item.copy()
    copy[place[0]] = _with_value(item[place[0]], place[1:], value)
    return copy
