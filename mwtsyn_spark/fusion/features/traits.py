"""Features of one term alone, the query or the candidate: mostly, whether it is a term at all."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow.compute as pc

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.corpus.vocabulary import END_ID
from mwtsyn_spark.fusion.features.pairs import Feature, Pairs
from mwtsyn_spark.fusion.knowledge import Described, Space
from mwtsyn_spark.fusion.mining.profiles import SAMPLE
from mwtsyn_spark.languages.language import Kind

Trait = Callable[[Space, Described], Array]


def _size(_: Space, terms: Described) -> Array:
    return (terms.words != END_ID).sum(axis=1)


def _letters(_: Space, terms: Described) -> Array:
    return pc.utf8_length(terms.text).to_numpy()


def _capitals(space: Space, terms: Described) -> Array:
    capitals = pc.count_substring_regex(terms.text, r"\p{Lu}").to_numpy()
    return capitals / np.maximum(_letters(space, terms), 1)


def _cohesion(space: Space, terms: Described) -> Array:
    counts = np.where(terms.words != END_ID, space.vocabulary.count[terms.words], 1 << 60)
    return terms.terms.frequency / np.maximum(counts.min(axis=1), 1)


def _spread(space: Space, terms: Described) -> Array:
    paragraphs = np.diff(space.knowledge.profiles["paragraphs"].indptr)[terms.row]
    return paragraphs / np.clip(terms.terms.frequency, 1, SAMPLE)


def _numbers(space: Space, terms: Described) -> Array:
    return (space.vocabulary.kind[terms.words] == Kind.NUMBER).sum(axis=1)


def _habit(word: str, *habits: str) -> Trait:
    return lambda s, t: np.sum([s.vocabulary.habits[h][getattr(t, word)] for h in habits], axis=0)


def _boundaries(name: str, text: str) -> dict[str, tuple[str, Trait]]:
    def share(key: str) -> Trait:
        return lambda s, t: np.where(t.row >= 0, s.knowledge.boundaries[key][t.row], np.nan)

    return {f"{at}_{name}": (text.format(at), share(f"{at}_{name}")) for at in ("left", "right")}


_OF_BOTH: dict[str, tuple[str, Trait]] = {
    "frequency": ("the log of its occurrences", lambda _, t: np.log1p(t.terms.frequency)),
    "termhood": ("its termhood", lambda _, t: t.terms.termhood),
    "content_words": ("its number of content words", _size),
    "linking_words": ("its number of other words", lambda s, t: t.terms.length - _size(s, t)),
    "capitals": ("the share of its characters that are capitals", _capitals),
    "cohesion": ("the share of its rarest word's occurrences that are in it", _cohesion),
    "rarity": ("how rare its rarest word is", lambda s, t: s.words.rarity[t.words].max(axis=1)),
    "head_rarity": ("how rare its head is", lambda s, t: s.words.rarity[t.head]),
    **_boundaries("free", "how often no content word is on its {}"),
    **_boundaries("bound", "how often the commonest content word on its {} is there"),
}
_OF_THE_CANDIDATE: dict[str, tuple[str, Trait]] = {
    "letters": ("its length in characters", _letters),
    "numbers": ("how many of its words are numbers", _numbers),
    "verb_like": (
        "how often its most verb-like word comes before an article",
        lambda s, t: s.vocabulary.strongest_habit("before_article", t.words),
    ),
    "head_ends_phrases": (
        "how often no content word follows its head",
        lambda s, t: 1 - s.vocabulary.habits["before_content"][t.head],
    ),
    "head_after_article": (
        "how often its head follows an article or a link",
        _habit("head", "after_article", "after_link"),
    ),
    "head_participle": (
        "whether its head ends as a participle or an adverb does",
        _habit("head", "participle", "adverb"),
    ),
    "modifier_after_function_word": (
        "how often its outermost modifier follows a function word, as verbs do",
        _habit("modifier", "after_function"),
    ),
    "modifier_rarity": ("how rare that modifier is", lambda s, t: s.words.rarity[t.modifier]),
    "spread": ("its paragraphs per occurrence", _spread),
    "named_in_text": (
        "how much the text glosses it, by any other term",
        lambda s, t: np.log1p(s.links.naming_degree[t.row]) * (t.row >= 0),
    ),
    **_boundaries("article", "how often an article is on its {}"),
    **_boundaries("link", "how often a linking word is on its {}"),
    **_boundaries("variety", "the distinct words on its {}, per occurrence"),
}


def _of_query(trait: Trait, pairs: Pairs) -> Array:
    return trait(pairs.space, pairs.queries).astype(np.float32)[pairs.query]


def _of_candidate(trait: Trait, pairs: Pairs) -> Array:
    space = pairs.space  # which outlives the block, so the pool is gone through only once
    if trait not in space.pool_traits:
        space.pool_traits[trait] = trait(space, space.pool).astype(np.float32)
    return space.pool_traits[trait][pairs.slot]


def candidate_is_shorter(pairs: Pairs) -> Array:
    return pairs["candidate_letters"] < _of_query(_letters, pairs)


FEATURES = [
    *(
        Feature(f"candidate_{name}", f"Of the candidate: {text}", partial(_of_candidate, trait))
        for name, (text, trait) in (_OF_BOTH | _OF_THE_CANDIDATE).items()
    ),
    *(
        Feature(f"query_{name}", f"Of the query: {text}", partial(_of_query, trait))
        for name, (text, trait) in _OF_BOTH.items()
    ),
    Feature(
        "frequency_ratio",
        "The log of the candidate's frequency over the query's",
        lambda pairs: pairs["candidate_frequency"] - pairs["query_frequency"],
    ),
]
