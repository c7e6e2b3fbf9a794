"""A word's key: what all its inflections and spellings share. A key is never shown to users.

Terms are noun phrases, so number and gender are folded, by rule first: the dictionary alone
parts "génératrice" from "génératrices", and takes "leaves" and "axes" for verbs.
"""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from itertools import chain

from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from mwtsyn_spark.languages.language import BOUND, Language, Rules, language
from mwtsyn_spark.text.characters import unaccent, untie

LONGEST_ACRONYM = 5
"""A longer word in capitals is a heading."""


class Lexicon:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._lemmas: Mapping[str, str] = DefaultDictionaryFactory().get_dictionary(language.code)

    def knows(self, word: str) -> bool:
        return self.language.is_closed(word) or self._entry(word) is not None

    def accented(self, word: str) -> list[str]:
        """The words that someone who types no accents may mean by this one."""
        return self._accented.get(word, []) if self.language.distinctive_accents else []

    def key(self, word: str) -> str:
        if word.lower().endswith(self.language.possessives):
            word = word[: word.rindex("'")]
        if word.endswith("s") and word[-2:-1].isupper() and len(word) > 2:
            word = word[:-1]  # LEDs, mRNAs
        lower = word.lower()
        # Capitals matter only where they part an acronym from a common word: WHO and who.
        is_short_capitals = word.isupper() and word.isascii() and 1 < len(word) <= LONGEST_ACRONYM
        if is_short_capitals and (self.language.is_closed(lower) or lower in self._lemmas):
            return word
        entry = lower if self.language.is_closed(lower) else self._entry(lower) or lower
        if self.language.is_closed(entry):
            return self.language.same.get(entry, entry)
        key = self._base(entry)
        for pattern, replacement in self.language.spellings:
            key = pattern.sub(replacement, key)
        # "beings" and the "ups" of "follow-ups" are nouns, whatever their singular is.
        is_noun = self.language.is_closed(key) and entry.startswith(key)
        return key + BOUND if is_noun else self.language.same.get(key, key)

    def _base(self, word: str) -> str:
        if len(word) > 2:
            word = self._masculine(self._singular(word))
            word = self._trusted_lemma(word) or word
        if not self.language.distinctive_accents:
            return unaccent(word)
        if word in self._lemmas:
            return untie(word)
        is_telling = word.endswith(self.language.telling_letters)
        return unaccent(word[:-1]) + word[-1] if is_telling else unaccent(word)

    def _trusted_lemma(self, word: str) -> str | None:
        lemma = self._lemmas.get(word, "").lower()
        is_trusted = lemma.isalpha() and self.language.trusted_lemma.search(f"{word}>{lemma}")
        return lemma if is_trusted else None

    def _singular(self, word: str) -> str:
        lemma = self._lemmas.get(word)
        if lemma == word and self.language.invariable.search(word):
            return word
        # A short unknown word is an acronym in lower case, whose s is no plural.
        if lemma is None and word.isascii() and len(word) <= LONGEST_ACRONYM:
            return word
        regular = _applied(self.language.plurals, word)
        # Only the dictionary knows that "aches" loses one letter and "matches" two.
        options = _applied(self.language.odd_plurals, word) + [o for o in regular if o == lemma]
        if known := self._first_known(options + regular):
            return known
        return regular[0] if regular and lemma != word and not self._trusted_lemma(word) else word

    def _masculine(self, word: str) -> str:
        lemma = self._lemmas.get(word)
        regular = _applied(self.language.feminines, word)
        # "grande" is a form of another word, and "vente" is its own.
        doubtful = _applied(self.language.odd_feminines, word) if lemma != word else []
        found = self._first_known(regular) or (lemma and self._first_known(doubtful))
        return found or (word if lemma else [*regular, word][0])

    def _first_known(self, words: Iterable[str]) -> str | None:
        return next(filter(None, map(self._entry, words)), None)

    def _entry(self, word: str) -> str | None:
        """The word as the dictionary spells it: "eolienne" is its "éolienne"."""
        if (lemma := self._lemmas.get(word)) is not None:
            return lemma if lemma.translate(self.language.optional_accents) == word else word
        bare = unaccent(word)
        options = [*self.accented(bare), bare] if bare in self._lemmas else self.accented(bare)
        keeps_ending = word.endswith(self.language.telling_endings)
        return next((o for o in options if not keeps_ending or o[-3:] == word[-3:]), None)

    @cached_property
    def _accented(self) -> dict[str, list[str]]:
        words = sorted({w for w in chain(self._lemmas, self.language.closed) if not w.isascii()})
        words = [word for word in words if word.islower()]
        found: dict[str, list[str]] = {}
        for bare, word in zip(unaccent("\n".join(words)).split("\n"), words, strict=True):
            found.setdefault(bare, []).append(word)
        return found


def _applied(rules: Rules, word: str) -> list[str]:
    return [pattern.sub(to, word) for pattern, to in rules if pattern.search(word)]


@cache
def lexicon(code: str) -> Lexicon:
    return Lexicon(language(code))
