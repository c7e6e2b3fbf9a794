"""A typed term's words and id, equal to those it would get inside the corpus."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mwtsyn_spark.text.characters import tidy
from mwtsyn_spark.text.language import BOUND, Kind, language
from mwtsyn_spark.text.tokens import tokeniser

_BASE = 0x9FB21C651E98DF25
_WRAP = 1 << 64
_SHORT_WORD = re.compile(r"(?<![\w'])([^\W\d_]{1,5})(?![\w'])")
_MAX_READINGS = 64


def word_hash(key: str) -> tuple[int, int]:
    """`(shift, value)` such that appending the word turns an id into `id * shift + value`.

    The hash is a polynomial over letters, blind to where words part. That makes "wind farm",
    "wind-farm" and "windfarm" one term, and lets kernels hash whole arrays of n-grams.
    """
    letters = key.removesuffix(BOUND).encode()
    value = 0
    for letter in letters:
        value = (value + letter) * _BASE % _WRAP
    return pow(_BASE, len(letters), _WRAP), value


def empty_id(lang: str) -> int:
    return word_hash(f"{lang}:")[1]


def term_id(keys: Sequence[str], lang: str) -> int:
    total = empty_id(lang)
    for shift, value in map(word_hash, keys):
        total = (total * shift + value) % _WRAP
    return total - _WRAP if total >= _WRAP // 2 else total


@dataclass(frozen=True)
class Reading:
    keys: tuple[str, ...]
    id: int


def normalise(text: str, lang: str) -> Reading:
    """The term as typed, less its punctuation and the articles that start it or follow a link."""
    kind = language(lang).kind
    kept: list[str] = []
    text = tidy(text.replace("_", " "))
    for key in tokeniser(lang).analyse(text)[1].split() if text else []:
        idle_article = kind(key) == Kind.ARTICLE and (not kept or kind(kept[-1]) == Kind.LINK)
        if kind(key) != Kind.PUNCTUATION and not idle_article:
            kept.append(key)
    return Reading(tuple(kept), term_id(kept, lang))


def readings(text: str, lang: str) -> list[Reading]:
    """The term as typed, then with each short word in the other case: "aids" may mean AIDS."""
    text = tidy(text)
    # Odd pieces are the short words. "a" is also how people type "à".
    options = [
        (piece, piece.upper(), *(["à"] if piece == "a" else [])) if odd % 2 else (piece,)
        for odd, piece in enumerate(_SHORT_WORD.split(text.lower()))
    ]
    variants = map("".join, itertools.islice(itertools.product(*options), _MAX_READINGS))
    return list(dict.fromkeys(normalise(variant, lang) for variant in (text, *variants)))


def likeliest(options: Sequence[Reading], frequency: Mapping[int, int]) -> Reading:
    """The commonest reading in the corpus, unless the user typed an acronym that it holds."""
    typed = options[0]
    if frequency.get(typed.id) and any(len(key) > 1 and key.isupper() for key in typed.keys):
        return typed
    return max(options, key=lambda reading: frequency.get(reading.id, 0))
