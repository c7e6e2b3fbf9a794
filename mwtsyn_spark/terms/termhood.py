"""Is a word sequence a term or a fragment? Judged by its neighbours and its words' habits."""

import numpy as np
import pyarrow as pa

from mwtsyn_spark.arrays import Array, from_key, runs_of, sum_by_key, to_key
from mwtsyn_spark.corpus.vocabulary import WORD_BITS, Vocabulary
from mwtsyn_spark.languages.language import Kind, language
from mwtsyn_spark.terms.occurrences import Occurrences


def count_neighbours(found: Occurrences, words: Array) -> tuple[pa.Table, Array]:
    """Counts of (term, side, adjacent word), packed in one key, and each row's term."""
    left = to_key(to_key(found.term, 0, 1), words[found.start - 1], WORD_BITS)
    right = to_key(to_key(found.term, 1, 1), words[found.end], WORD_BITS)
    keys, counts = np.unique(np.concatenate([left, right]), return_counts=True)
    term, _ = from_key(keys, WORD_BITS + 1)
    return pa.table({"key": keys, "count": counts.astype(np.int32)}), term


def boundaries(neighbours: pa.Table, vocabulary: Vocabulary) -> dict[str, Array]:
    """Per term, in order, the share of its occurrences that have on each side:

    no content word (`free`), an article, a link, and its commonest content word (`bound`);
    `variety` is distinct neighbours per occurrence.
    """
    keys, counts = (column.to_numpy() for column in neighbours.columns)
    keys, counts = sum_by_key(keys, counts.astype(np.int64))
    term_and_side, word = from_key(keys, WORD_BITS)
    kind, (starts, distinct) = vocabulary.kind[word], runs_of(term_and_side)
    content = (kind == Kind.CONTENT) | (kind == Kind.RARE)
    article = (kind == Kind.ARTICLE) | (kind == Kind.DETERMINER)
    measures = {
        "free": np.add.reduceat(counts * ~content, starts),
        "article": np.add.reduceat(counts * article, starts),
        "link": np.add.reduceat(counts * (kind == Kind.LINK), starts),
        "bound": np.maximum.reduceat(counts * (kind == Kind.CONTENT), starts),
        "variety": distinct,
    }
    total = np.add.reduceat(counts, starts)
    return {
        f"{side}_{name}": (values / total)[at::2].astype(np.float32)
        for at, side in enumerate(("left", "right"))
        for name, values in measures.items()
    }


def termhood(
    words: Array, frequency: Array, edges: dict[str, Array], vocabulary: Vocabulary
) -> Array:
    """From 0 to 1. `words` has one row of ids per term, padded with END_ID."""
    habit = {name: values[words] for name, values in vocabulary.habits.items()}
    content = vocabulary.kind[words] == Kind.CONTENT
    rows = np.arange(len(words))
    last = content.shape[1] - 1 - np.argmax(content[:, ::-1], axis=1)
    head_first = language(vocabulary.lang).head_first
    head = np.zeros_like(last) if head_first else last

    def smoothed(share: Array, usual: float) -> Array:
        return (share * frequency + usual) / (frequency + 1)

    # A fragment leans on the words around it, and often on the same one.
    stands_alone = np.ones(len(words))
    for side in ("left", "right"):
        stands_alone *= np.minimum(1, smoothed(edges[f"{side}_free"], 0.3) / 0.6)
        stands_alone *= 1 - smoothed(edges[f"{side}_bound"], 0) ** 2

    # A noun phrase follows articles and links, and no object follows it or any of its words.
    after_opener = smoothed(edges["left_article"] + edges["left_link"], 0.3)
    introduced = np.minimum(1, 0.2 + after_opener / 0.5)
    verbal = np.max(np.clip((habit["before_article"] - 0.04) / 0.2, 0, 1) * content, axis=1)
    adverbial = habit["adverb"][rows, last] + 0.6 * habit["adverb"][:, 0]
    if head_first:
        nominal = (habit["after_article"] + habit["after_link"])[rows, head] / 0.4
    else:
        nominal = (1 - habit["before_content"][rows, head]) / 0.45
    nominal = np.minimum(1, nominal) * (1 - 0.9 * habit["participle"][rows, head])
    noun_phrase = introduced * nominal * (1 - 0.9 * verbal) * (1 - 0.9 * np.minimum(1, adverbial))

    # Links and numbers join words freely, so the sequence must account for its rarest word.
    rarest = np.min(np.where(content, vocabulary.count[words], np.inf), axis=1)
    cohesion = np.minimum(1, frequency / rarest)
    loose = np.isin(vocabulary.kind[words], (Kind.LINK, Kind.NUMBER)).sum(axis=1)
    cohesive = cohesion ** (0.05 + (0.04 if head_first else 0.15) * loose) * 0.8**loose

    attested = 1 - 1 / np.log2(3 + frequency)
    return np.round(stands_alone * noun_phrase * cohesive * attested, 6)
