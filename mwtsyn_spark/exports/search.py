"""Synonym rules for Solr and Elasticsearch, in the syntax of Lucene's SolrSynonymParser."""

import json
import re
from collections import Counter
from dataclasses import dataclass

from mwtsyn_spark.errors import InputError
from mwtsyn_spark.text.language import language
from mwtsyn_spark.thesaurus.decisions import ACCEPTED
from mwtsyn_spark.thesaurus.printing import printable
from mwtsyn_spark.thesaurus.terms import distinct
from mwtsyn_spark.thesaurus.thesaurus import Concept, Member

MAX_SET = 10_000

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
        spellings += [spelling for member in kept for spelling in member.term.spellings]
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
    # Search ignores case, so ALL would find every document with "all".
    if member.status != ACCEPTED and language(lang).is_closed(text.lower()):
        return "acronyms spelled like a function word (accept one to include it)"
    return None


def solr(made: Rules) -> bytes:
    lines = ["# Written by mwtsyn. Use with synonym_graph, at search time.", *made.by_id.values()]
    return "".join(f"{line}\n" for line in lines).encode()


def elasticsearch(made: Rules) -> bytes:
    if len(made.by_id) > MAX_SET:
        raise InputError(
            f"There are {len(made.by_id):,} rules, and an Elasticsearch synonyms set holds "
            f"{MAX_SET:,}. Raise --min-confidence, or use --format solr and give that file to "
            "Elasticsearch as synonyms_path."
        )
    entries = [{"id": name, "synonyms": rule} for name, rule in made.by_id.items()]
    return json.dumps({"synonyms_set": entries}, ensure_ascii=False, indent=1).encode()
