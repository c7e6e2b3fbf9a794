"""A run's pairs with people's decisions laid over them, and the concepts that they make."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.store import schemas
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.concept_ids import Register
from mwtsyn_spark.thesaurus.concepts import CERTAIN, Group, group
from mwtsyn_spark.thesaurus.decisions import (
    ACCEPTED,
    REJECTED,
    UNDECIDED,
    Decision,
    Pair,
    pair,
    spellings,
    standing,
)
from mwtsyn_spark.thesaurus.wording import Term, distinct, read_terms, resolve

CONFIDENT, SUGGESTED = "confident", "suggested"


@dataclass(frozen=True)
class Member:
    id: int
    term: Term
    status: str
    """ACCEPTED if a person paired it with a member of its concept, or else CONFIDENT."""
    confidence: float | None
    """Of its best pair in the concept, when it is not accepted."""
    is_acronym: bool

    @property
    def note(self) -> str:
        if self.confidence is None:
            return "accepted"
        return f"not reviewed, confidence {self.confidence:.2f}"


@dataclass(frozen=True)
class Concept:
    id: str
    members: list[Member]
    """The preferred term first."""


class Thesaurus:
    def __init__(
        self, run: Run, decisions: Iterable[Decision], min_confidence: float | None = None
    ) -> None:
        settings = run.manifest["settings"]["thesaurus"]
        self.run, self.max_size = run, settings["max_concept_size"]
        usual = settings["min_confidence"]
        self.min_confidence = usual if min_confidence is None else min_confidence
        newest = standing(decisions, run.lang).values()
        self.ids = resolve(run, spellings(newest))
        """Of the spellings that decisions use."""
        self.decisions = {pair(self.ids[d.term], self.ids[d.candidate]): d for d in newest}
        self.names = {key: text for text, key in sorted(self.ids.items())}
        """A spelling for each term that is linked or decided on."""
        self._acronyms: set[int] = set()
        self.confident = self.confident_within(run.manifest["settings"]["ranking"]["top"])
        """In either term's list, whatever was decided."""
        self.links = dict(self.confident)
        """Every pair that belongs in a concept, with its confidence, or CERTAIN."""
        for key, decision in self.decisions.items():
            if decision.decision == ACCEPTED:
                self.links[key] = CERTAIN
            elif decision.decision == REJECTED:
                self.links.pop(key, None)

    def confident_within(self, top: int) -> dict[Pair, float]:
        wanted = pc.field("relation").isin(schemas.SAME_THING) & (pc.field("rank") <= top)
        wanted &= pc.field("confidence") >= self.min_confidence
        columns = ["query_id", "query", "candidate_id", "candidate", "relation", "confidence"]
        rows = self.run.read("candidates", columns, wanted).sort_by("query").to_pydict().values()
        links: dict[Pair, float] = {}
        for query_id, query, other_id, other, relation, confidence in zip(*rows, strict=True):
            key = pair(query_id, other_id)
            links[key] = max(confidence, links.get(key, 0))
            self.names |= {query_id: query, other_id: other}
            if relation == "acronym":
                self._acronyms.add(query_id if len(query) < len(other) else other_id)
        return links

    def status(self, key: Pair) -> str:
        decision = self.decisions.get(key)
        if decision and decision.decision != UNDECIDED:
            return decision.decision
        return CONFIDENT if key in self.links else SUGGESTED

    def concepts(self, register: Register) -> list[Concept]:
        """By preferred term."""
        terms = self._terms()
        groups = [
            sorted((self._member(key, terms[key], keys) for key in keys), key=_preference)
            for keys in group(self.links, self.max_size)
        ]
        ids = register.identify([[member.id for member in some] for some in groups], terms)
        concepts = map(Concept, ids, groups)
        return sorted(concepts, key=lambda c: (c.members[0].term.text.casefold(), c.id))

    def _terms(self) -> dict[int, Term]:
        terms = read_terms(self.run, {key: self.names[key] for link in self.links for key in link})
        # A spelling that someone accepted is in, however rare.
        for decision in (d for d in self.decisions.values() if d.decision == ACCEPTED):
            for text in (decision.term, decision.candidate):
                term = terms[self.ids[text]]
                terms[self.ids[text]] = replace(term, spellings=distinct([*term.spellings, text]))
        return terms

    def _member(self, key: int, term: Term, others: Group) -> Member:
        best = max(self.links.get(pair(key, other), 0) for other in others)
        is_acronym = key in self._acronyms or (term.text.isupper() and " " not in term.text)
        if best == CERTAIN:
            return Member(key, term, ACCEPTED, None, is_acronym)
        return Member(key, term, CONFIDENT, best, is_acronym)


def _preference(member: Member) -> tuple[bool, bool, int, str]:
    term = member.term
    return member.is_acronym, member.status != ACCEPTED, -term.frequency, term.text


def to_table(concepts: Iterable[Concept]) -> pa.Table:
    rows = [
        {
            "concept_id": concept.id,
            "term": member.term.text,
            "preferred": at == 0,
            "status": member.status,
            "confidence": member.confidence,
            "term_id": member.id,
        }
        for concept in concepts
        for at, member in enumerate(concept.members)
    ]
    return pa.Table.from_pylist(rows, schemas.CONCEPTS)
