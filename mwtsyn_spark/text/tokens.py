"""A sentence's tokens as written, beside their keys."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from mwtsyn_spark.io.masking import EMAIL_MASK
from mwtsyn_spark.languages.language import BOUND, NUMERAL, Kind
from mwtsyn_spark.text.words import LONGEST_ACRONYM, Lexicon, lexicon

SEPARATOR = "\x1f"
"""Follows each token. Without the separators, the tokens are the sentence again."""

_CAPITALS = re.compile(r"[A-ZÀ-ÖØ-ÞŒ][A-ZÀ-ÖØ-ÞŒ' -]{6,}[A-ZÀ-ÖØ-ÞŒ](?![^\W\d])")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_LONGEST_WORD = 45
_LONGEST_NUMBER = 3
_SHORTEST_HEADING = 8


class Tokeniser:
    def __init__(self, words: Lexicon) -> None:
        self._words = words
        self._language = words.language
        elision = "|".join(self._language.elisions) or "(?!)"
        plural_possessive = "|(?<=s)'$" if "'" in self._language.possessives else ""
        mask = re.escape(EMAIL_MASK)
        self._token = re.compile(
            rf"(?P<address>(?:(?i:https?://|www\.)|[\w.-]{{1,64}}@\w)\S+|{mask}\S*)"
            rf"|(?P<elision>(?i:{elision})')"
            rf"|(?P<numeral>\d+(?:[.,:/-]\d+)+(?![^\W_])|@[a-z]+@)"
            rf"|(?P<word>[^\W_]+(?:'[^\W\d_]+)*(?:\+{{1,2}}(?![\w+/]){plural_possessive})?)"
            rf"(?P<hyphen>-(?=[^\W_]))?"
            rf"|."
        )
        self._capital_word = re.compile(rf"[{self._language.one_letter_words}] (?<![\w-]..)")
        # Text repeats itself, so the work is done once per distinct string between spaces.
        self._chunk = lru_cache(1 << 19)(self._analyse_chunk)
        self._key = lru_cache(1 << 19)(words.key)

    def analyse(self, sentence: str, as_term: bool = False) -> tuple[str, str]:
        """Tokens, each ended by SEPARATOR, and as many keys, each ended by a space.

        The sentence must be tidy and not empty. A term is no sentence: "A band" keeps its A.
        """
        chunks = sentence.split(" ")
        analysed = list(map(self._chunk, chunks))
        for start, end in self._idle_capitals(sentence, as_term):
            for at in range(sentence.count(" ", 0, start), sentence.count(" ", 0, end) + 1):
                analysed[at] = self._chunk(chunks[at], True)
        tokens, keys = map("".join, zip(*analysed, strict=True))
        for word, pattern in self._language.homographs:
            if f"{word} " in keys:
                keys = pattern.sub(word + BOUND, keys)
        return tokens, keys

    def _idle_capitals(self, sentence: str, as_term: bool) -> Iterator[tuple[int, int]]:
        """The stretches whose capitals mark no acronym and no name."""
        if sentence.isupper() and self._is_heading(sentence):
            yield 0, len(sentence)
            return
        if not sentence[1:].islower():
            yield from (r.span() for r in _CAPITALS.finditer(sentence) if self._is_heading(r[0]))
        for letter in () if as_term else self._capital_word.finditer(sentence):
            # After a content word it is a name: vitamin A, type I.
            before = sentence[: letter.start()].removesuffix(" ").rpartition(" ")[2]
            kind = self._language.kind(before.lower())
            if not before[-1:].isalnum() or kind in (Kind.LINK, Kind.FUNCTION):
                yield letter.start(), letter.start()

    def _is_heading(self, capitals: str) -> bool:
        """WIND FARM and ACIDE FOLIQUE are headings. HIV AIDS is two acronyms."""
        words = _LETTERS.findall(capitals.lower())
        known = sum(len(word) for word in words if self._words.knows(word))
        is_long = any(len(word) > LONGEST_ACRONYM for word in words)
        return len(words) > 1 and (is_long or known >= _SHORTEST_HEADING)

    def _analyse_chunk(self, chunk: str, lower: bool = False) -> tuple[str, str]:
        tokens: list[str] = []
        keys: list[str] = []
        after_hyphen = False
        for match in self._token.finditer(chunk):
            tokens.append(match[0])
            if word := match["word"]:
                key = self._word_key(word.lower() if lower else word)
                hyphens = after_hyphen + bool(match["hyphen"])
                is_bound = hyphens > 0 and self._binds(key, word, hyphens, keys)
                keys.append(key + BOUND if is_bound else key)
            elif match["elision"]:
                keys.append(self._key(match[0].lower()))
            else:
                keys.append(NUMERAL if match["address"] or match["numeral"] else match[0])
            after_hyphen = bool(match["hyphen"])
        return SEPARATOR.join(tokens) + " " + SEPARATOR, " ".join(keys) + " "

    def _word_key(self, word: str) -> str:
        is_number = word.rstrip("+").isdigit()
        if len(word) > (_LONGEST_NUMBER if is_number else _LONGEST_WORD):
            return NUMERAL
        if is_number:
            return word if word.isdigit() else NUMERAL
        key = self._key(word)
        is_letter = len(word) == 1 and word.isupper() and word.isascii()
        return word if is_letter and self._language.is_closed(key) else key  # vitamin A, type I

    def _binds(self, key: str, word: str, hyphens: int, before: list[str]) -> bool:
        """Does a hyphen make this function word or number part of a compound, as in follow-up?"""
        kind = self._language.kind(key)
        if kind in (Kind.CONTENT, Kind.PUNCTUATION) or word.lower() in self._language.clitics:
            return False
        # Links stay links, so that "state-of-the-art" is "state of the art".
        if hyphens == 2 and kind == Kind.ARTICLE:
            return self._language.kind(before[-1]) != Kind.LINK
        return hyphens == 1 or kind != Kind.LINK


@cache
def tokeniser(code: str) -> Tokeniser:
    return Tokeniser(lexicon(code))
