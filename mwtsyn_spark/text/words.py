"""A word's key: what all its inflections and spellings share. A key is never shown to users."""

from collections.abc import Mapping
from functools import cache, cached_property

from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from mwtsyn_spark.text.characters import unaccent, untie
from mwtsyn_spark.text.language import Language, language

# A longer word in capitals is a heading, not an acronym.
_LONGEST_ACRONYM = 5


class Lexicon:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._lemmas: Mapping[str, str] = DefaultDictionaryFactory().get_dictionary(language.code)

    def knows(self, word: str) -> bool:
        return self.language.is_closed(word) or self._entry(word) is not None

    def key(self, word: str) -> str:
        if word.lower().endswith(self.language.possessives):
            word = word[: word.rindex("'")]
        if len(word) > 2 and word.endswith("s") and word[:-1].isupper():
            word = word[:-1]
        lower = word.lower()
        # Capitals matter only where they part an acronym from a common word: WHO and who.
        if word.isupper() and 1 < len(word) <= _LONGEST_ACRONYM and self._is_common(lower):
            return word
        if self.language.is_closed(lower):
            return self.language.same.get(lower, lower)
        key = self._lemma(lower)
        for pattern, replacement in self.language.spellings:
            key = pattern.sub(replacement, key)
        # "beings" and "wills" are nouns, whatever their lemma is.
        return lower if self.language.is_closed(key) or not key[:1].isalnum() else key

    def _is_common(self, word: str) -> bool:
        return word.isascii() and (self.language.is_closed(word) or word in self._lemmas)

    def _lemma(self, word: str) -> str:
        entry = self._entry(word)
        if entry is None:
            singular = self.language.plural.sub("", word)
            # Short unknown words are acronyms typed in lower case, whose s is no plural.
            if len(word) <= _LONGEST_ACRONYM or singular == word:
                return unaccent(word)
            entry = self._entry(singular)
            if entry is None:
                return unaccent(singular)
        # Twice, because the dictionary sends "prises" to "prise" and "prise" to "priser".
        for _ in range(2):
            if not self.language.uninflected.search(entry):
                lemma = self._lemmas.get(entry, entry).lower()
                entry = lemma if lemma.isalpha() else entry
        return untie(entry) if self.language.distinctive_accents else unaccent(entry)

    def _entry(self, word: str) -> str | None:
        """The word as the dictionary spells it: "eolienne" is its "éolienne"."""
        if word in self._lemmas:
            return word
        bare = unaccent(word)
        if self.language.distinctive_accents and bare in self._accented:
            return self._accented[bare]
        return bare if bare in self._lemmas else None

    @cached_property
    def _accented(self) -> dict[str, str]:
        accented = sorted((word for word in self._lemmas if not word.isascii()), reverse=True)
        return dict(zip(unaccent("\n".join(accented)).split("\n"), accented, strict=True))


@cache
def lexicon(code: str) -> Lexicon:
    return Lexicon(language(code))
