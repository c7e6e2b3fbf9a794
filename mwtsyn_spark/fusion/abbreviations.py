"""Could one term be short for another?"""

import re
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.languages.language import language
from mwtsyn_spark.text.characters import unaccent

_MARKED = re.compile(r".[A-Z]|[A-Z]\D?\d|^[A-Z]..?$")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_POSSESSIVE = re.compile(r"'s\b")
_PLURAL = re.compile(r"(?<=[A-Z])s\b")
# Not \p{Lu}: so many copies of it take longer to compile than a block of queries to match.
_HEADING = "C{9}|C{5} C{5}".replace("C", "[A-ZÀ-ÖØ-ÞŒŸ]")
_SHORT_FORM = r"\p{Lu}[\p{Ll}\d-]{0,2}[\p{Lu}\d]|\p{Ll}\p{Lu}|^\p{Lu}\p{Ll}{1,2}$"


def holds_short_form(texts: pa.Array) -> Array:
    """MRI, CoA, Hb1 and "CT scan" do. A heading in capitals does not."""
    heading = pc.match_substring_regex(texts, _HEADING).to_numpy(False)
    return pc.match_substring_regex(texts, _SHORT_FORM).to_numpy(False) & ~heading


def letters(text: str) -> str:
    """What the initials of its long form would be: "MRIs" gives "mri"."""
    return "".join(_singular_words(text))


def has_own_short_form(short: str, long: str) -> bool:
    """True of "CT scan" beside "computed tomography", but not beside "CT imaging"."""
    return not _short_forms(short).issubset(_words(long))


@lru_cache(1 << 16)
def _short_forms(text: str) -> frozenset[str]:
    marked = filter(_MARKED.search, re.findall(r"\w+", text))
    return frozenset(part for word in marked for part in _words(word))


def fit(short: str, long: str, lang: str) -> float:
    """From 0 to 1: how well the letters of `short` spell out `long`, the words they share aside."""
    ours, theirs = _singular_words(short), _words(long)
    wanted = "".join([word for word in ours if word not in theirs])
    words = tuple([word for word in theirs if word not in ours])
    if not 2 <= len(wanted) <= 10 or wanted[0] not in [word[0] for word in words]:
        return 0.0
    if 3 * len(wanted) > 2 * sum(map(len, words)):
        return 0.0
    content = [word for word in words if not language(lang).is_closed(word)]
    # Initials in another order come from another language: VIH, human immunodeficiency virus.
    shuffled = len(wanted) > 2 and sorted(wanted) == sorted(word[0] for word in content)
    return max(0.5 * shuffled, 1 - _cost(wanted, words, lang) / (len(wanted) + 1), 0)


@lru_cache(1 << 16)
def _cost(wanted: str, words: tuple[str, ...], lang: str) -> float:
    """Initials are free. Inner letters cost a little, and a word or a letter left out a lot."""
    if not words:
        return 2.0 * len(wanted)
    word, rest = words[0], words[1:]
    best = _cost(wanted, rest, lang) + (0 if language(lang).is_closed(word) else 1.5)
    if wanted[:1] == word[0]:
        at, spent = 0, 0.0
        for taken in range(1, len(wanted) + 1):
            best = min(best, spent + _cost(wanted[taken:], rest, lang))
            if taken == len(wanted) or (at := word.find(wanted[taken], at + 1)) < 0:
                break
            spent += 0.35
    return best


@lru_cache(1 << 16)
def _singular_words(text: str) -> tuple[str, ...]:
    return _words(_PLURAL.sub("", text))


@lru_cache(1 << 17)
def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_POSSESSIVE.sub("", unaccent(text.lower()))))


def initials(words: Array, first: Array) -> Array:
    """Per row of content words, the string of their first letters, which `first` gives by id."""
    return np.ascontiguousarray(first[words]).view(f"U{words.shape[1]}").ravel()
