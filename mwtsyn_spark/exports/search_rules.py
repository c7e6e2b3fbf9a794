"""Synonym rules for Solr and Elasticsearch, in the syntax of Lucene's SolrSynonymParser."""

import re
from collections import Counter
from dataclasses import dataclass

from mwtsyn_spark.languages.language import language
from mwtsyn_spark.text.words import lexicon
from mwtsyn_spark.thesaurus.decisions import ACCEPTED
from mwtsyn_spark.thesaurus.printing import printable
from mwtsyn_spark.thesaurus.synonyms import Concept, Member
from mwtsyn_spark.thesaurus.wording import distinct

_SYNTAX = re.compile(r"[\\,]|=(?=>)|^#")
_WORD = re.compile(r"[^\W_]")


@dataclass(frozen=True)
class Rules:
    by_id: dict[str, str]
    left_out: Counter[str]
    """Terms and concepts, by reason."""


def rules(concepts: list[Concept], lang: str) -> Rules:
    """One equivalence per concept, the preferred term first."""
    made = Rules({}, Counter())
    for concept in concepts:
        faults = [_fault(member, lang) for member in concept.members]
        kept = [member for member, fault in zip(concept.members, faults, strict=True) if not fault]
        made.left_out.update(filter(None, faults))
        spellings = [member.term.text for member in kept]
        for member in kept:
            usable = [s for s in member.term.spellings if not _reads_as_word(s, member, lang)]
            spellings += usable
            if lost := len(member.term.spellings) - len(usable):  # "GAs", of GA
                made.left_out["spellings of acronyms that are ordinary words"] += lost
        entries = distinct(map(printable, spellings))
        if len(kept) >= min(2, len(concept.members)) and len(entries) > 1:
            made.by_id[concept.id] = ", ".join(_SYNTAX.sub(r"\\\g<0>", entry) for entry in entries)
        else:
            made.left_out["concepts with no second term for a search engine"] += 1
    return made


def _fault(member: Member, lang: str) -> str | None:
    text = member.term.text
    if not _WORD.search(text):
        return "terms without a letter or digit, which Lucene refuses"
    if _reads_as_word(text, member, lang):
        return "acronyms spelled like an ordinary word (accept one to include it)"
    return None


def _reads_as_word(spelling: str, member: Member, lang: str) -> bool:
    """Search ignores case, so AIDS would find every document on hearing aids."""
    if member.status == ACCEPTED:
        return False
    lower = spelling.lower()
    # One that the corpus mostly writes in lower case, like "laser", is that word.
    is_cased = member.is_acronym and not member.term.text.islower()
    return language(lang).is_closed(lower) or (is_cased and lexicon(lang).knows(lower))
