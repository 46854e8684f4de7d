"""Choosing the articles to learn from: by source and period, and to top up rare names."""

from collections.abc import Sequence

import numpy as np

from wordprint.archive import Store, articles
from wordprint.archive.articles import Article
from wordprint.crossmedia.news.corpus import Corpus
from wordprint.crossmedia.news.lexicon import Lexicon, words_in
from wordprint.crossmedia.news.options import VocabularyOptions
from wordprint.errors import WordprintError
from wordprint.transcripts.labels import letters_of

_RARE_BELOW = 10


def choose_corpus(store: Store, lexicon: Lexicon, options: VocabularyOptions) -> Corpus:
    if not articles.count(store):
        raise WordprintError("The archive holds no articles: add some with `wordprint news`.")
    chosen = articles.published(store, _as_stored(store, options.sources), options.since, options.until)
    if not chosen:
        raise WordprintError("No article is dated in that period: `wordprint news` lists what there is.")
    corpus = Corpus.of(chosen)
    if not options.top_up:
        return corpus
    others = articles.published(store, _as_stored(store, options.top_up), options.since, options.until)
    already = set(chosen)
    new = [article for article in others if article not in already]
    return Corpus.of([*chosen, *_with_rare_names(new, corpus, lexicon)])


def _with_rare_names(others: Sequence[Article], corpus: Corpus, lexicon: Lexicon) -> list[Article]:
    names = corpus.new_names(lexicon)
    rare = Lexicon(corpus.terms[names[np.bincount(corpus.columns)[names] < _RARE_BELOW]])
    return [each for each in others if rare.has(words_in(f"{each.title}\n{each.text}").terms).any()]


def _as_stored(store: Store, wanted: Sequence[str]) -> list[str]:
    """The stored spellings of some sources: `france2` finds `France 2`."""
    stored = {source.name: letters_of(source.name) for source in articles.sources(store) if source.name}
    for name in wanted:
        if letters_of(name) not in stored.values():
            advice = f"choose among {', '.join(stored)}" if stored else "name it with `news --source`"
            raise WordprintError(f"The archive has no articles from “{name}”: {advice}.")
    keys = set(map(letters_of, wanted))
    return [name for name, key in stored.items() if key in keys]
