"""A typed term's words and id, equal to those it would get inside the corpus."""

import itertools
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from mwtsyn_spark.languages.language import BOUND, NUMERAL, Kind, language
from mwtsyn_spark.text.characters import tidy
from mwtsyn_spark.text.tokens import SEPARATOR, tokeniser
from mwtsyn_spark.text.words import LONGEST_ACRONYM, lexicon

_BASE = 0x9FB21C651E98DF25
_WRAP = 1 << 64
_WORD = re.compile(r"([^\W_]+)")
_MAX_READINGS = 64


def word_hash(key: str, lang: str) -> tuple[int, int]:
    """`(shift, value)` such that appending the word turns an id into `id * shift + value`.

    The hash is a polynomial over letters, blind to where words part. That makes "wind farm",
    "wind-farm" and "windfarm" one term, and lets kernels hash whole arrays of n-grams.
    """
    key = key.removesuffix(BOUND)
    for pattern, plain in language(lang).weak_accents:
        key = pattern.sub(plain, key)
    letters, value = key.encode(), 0
    for letter in letters:
        value = (value + letter) * _BASE % _WRAP
    return pow(_BASE, len(letters), _WRAP), value


def empty_id(lang: str) -> int:
    return word_hash(f"{lang}:", lang)[1]


def term_id(keys: Sequence[str], lang: str) -> int:
    total = empty_id(lang)
    for shift, value in (word_hash(key, lang) for key in keys):
        total = (total * shift + value) % _WRAP
    return total - _WRAP if total >= _WRAP // 2 else total


@dataclass(frozen=True)
class Reading:
    keys: tuple[str, ...]
    id: int
    is_guess: bool = False
    """It adds what the user did not type: an accent, or a plural's mark."""


def normalise(text: str, lang: str) -> Reading:
    """The term as typed, less its punctuation and the articles that start it or follow a link."""
    kind = language(lang).kind
    text = tidy(text.replace("_", " ").encode(errors="replace").decode())
    tokens, keys = tokeniser(lang).analyse(text, as_term=True) if text else ("", "")
    kept: list[str] = []
    for token, key in zip(tokens.split(SEPARATOR), keys.split(" "), strict=True):
        idle_article = kind(key) == Kind.ARTICLE and (not kept or kind(kept[-1]) == Kind.LINK)
        if key == NUMERAL and token[0].isalnum():
            kept.append(token.strip(" -").lower())  # "ISO 9001" is not "ISO"
        elif kind(key) != Kind.PUNCTUATION and not idle_article:
            kept.append(key)
    return Reading(tuple(kept), term_id(kept, lang))


def readings(text: str, lang: str) -> list[Reading]:
    """The term as typed, then what else it may mean: "aids" may be AIDS, and "cote" côté."""
    pieces = _WORD.split(tidy(text).lower())
    found = {(typed := normalise(text, lang)).id: typed}
    for is_guess in (False, True):
        options = [
            _spellings(piece, lang, is_guess) if at % 2 else [piece]
            for at, piece in enumerate(pieces)
        ]
        for variant in itertools.islice(itertools.product(*options), _MAX_READINGS):
            reading = normalise("".join(variant), lang)
            found.setdefault(reading.id, replace(reading, is_guess=is_guess))
    return list(found.values())


def likeliest(
    options: Sequence[Reading], frequency: Mapping[int, int], queried: Collection[int] = ()
) -> Reading:
    """A typed acronym that the run knows, else a reading that it queried, else the commonest."""
    typed = options[0]
    known = [option for option in options if frequency.get(option.id) or option.id in queried]
    if typed in known and any(len(key) > 1 and key.isupper() for key in typed.keys):
        return typed
    return max(
        known or [typed], key=lambda r: (not r.is_guess, r.id in queried, frequency.get(r.id, 0))
    )


def _spellings(word: str, lang: str, guess: bool) -> list[str]:
    words = lexicon(lang)
    is_short = len(word) <= LONGEST_ACRONYM
    # Most words have one key in either case, and a link in capitals is no acronym.
    has_case = is_short and words.knows(word) and words.language.kind(word) != Kind.LINK
    found = [word, word.upper()] if has_case else [word]
    if guess:
        found += words.accented(word)
        if is_short and word.endswith("s"):  # LEDs
            found.append(word[:-1].upper() + "s")
    return found
