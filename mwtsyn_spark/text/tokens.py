"""A sentence's tokens as written, beside their keys."""

import re
from functools import cache, lru_cache

from mwtsyn_spark.text.language import BOUND, NUMERAL, Kind
from mwtsyn_spark.text.words import Lexicon, lexicon

SEPARATOR = "\x1f"
"""Follows each token. Without the separators, the tokens are the sentence again."""

_CAPITALS = re.compile(r"[A-ZÀ-ÖØ-ÞŒ]{2}[A-ZÀ-ÖØ-ÞŒ' -]{5,}[A-ZÀ-ÖØ-ÞŒ](?![^\W\d])")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_LONGEST_WORD = 45
_LONGEST_NUMBER = 3


class Tokeniser:
    def __init__(self, words: Lexicon) -> None:
        self._words = words
        self._language = words.language
        elision = "|".join(self._language.elisions) or "(?!)"
        self._token = re.compile(
            rf"(?P<address>(?:https?://|www\.|[\w.-]{{1,64}}@\w)\S+)"
            rf"|(?P<elision>(?i:{elision})')"
            rf"|(?P<numeral>\d+(?:[.,:/-]\d+)+(?![^\W_])|@[a-z]+@)"
            rf"|(?P<word>[^\W_]+(?:'[^\W\d_]+)*)(?P<hyphen>-(?=[^\W_]))?"
            rf"|."
        )
        # Text repeats itself, so the work is done once per distinct string between spaces.
        self._chunk = lru_cache(1 << 19)(self._analyse_chunk)
        self._key = lru_cache(1 << 19)(words.key)

    def analyse(self, sentence: str) -> tuple[str, str]:
        """Tokens, each ended by SEPARATOR, and as many keys, each ended by a space.

        The sentence must be tidy and not empty.
        """
        tokens, keys = zip(*map(self._chunk, sentence.split(" ")), strict=True)
        quiet = _CAPITALS.sub(self._quieten, sentence)
        if quiet[0].isupper() and quiet[1:2] == " " and self._language.is_closed(quiet[0].lower()):
            quiet = quiet[0].lower() + quiet[1:]
        if quiet != sentence:
            keys = tuple(self._chunk(chunk)[1] for chunk in quiet.split(" "))
        return "".join(tokens), "".join(keys)

    def _quieten(self, run: re.Match[str]) -> str:
        """Several common words in capitals are a heading."""
        lower = run[0].lower()
        return lower if sum(map(self._words.knows, _LETTERS.findall(lower))) > 1 else run[0]

    def _analyse_chunk(self, chunk: str) -> tuple[str, str]:
        tokens, keys = [], []
        after_hyphen = False
        for match in self._token.finditer(chunk):
            tokens.append(match[0])
            if match["word"]:
                keys.append(self._word_key(match["word"], after_hyphen or bool(match["hyphen"])))
            elif match["elision"]:
                keys.append(self._key(match[0].lower()))
            else:
                keys.append(NUMERAL if match["address"] or match["numeral"] else match[0])
            after_hyphen = bool(match["hyphen"])
        return SEPARATOR.join(tokens) + " " + SEPARATOR, " ".join(keys) + " "

    def _word_key(self, word: str, hyphenated: bool) -> str:
        if len(word) > (_LONGEST_NUMBER if word.isdigit() else _LONGEST_WORD):
            return NUMERAL
        key = self._key(word)
        if self._language.kind(key) == Kind.CONTENT:
            return key
        if len(word) == 1 and word.isupper() and word.isascii():
            return word  # vitamin A, type I
        return key + BOUND if hyphenated and word.lower() not in self._language.clitics else key


@cache
def tokeniser(code: str) -> Tokeniser:
    return Tokeniser(lexicon(code))
