"""Concept ids that outlast reruns and gaps, and are never given to another concept.

OUT/concept-ids/ has the members of every id ever given. It holds hashes, not spellings, so
that no text outlives the runs that used it.
"""

import hashlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import pyarrow as pa

from mwtsyn_spark.store.runs import DamagedTable, Run, kept_runs
from mwtsyn_spark.text.characters import text_hash
from mwtsyn_spark.thesaurus import journal
from mwtsyn_spark.thesaurus.concepts import Group
from mwtsyn_spark.thesaurus.wording import Term

_SCHEMA = pa.schema(
    {"concept_id": pa.string(), "term_ids": pa.list_(pa.int64()), "spellings": pa.list_(pa.int64())}
)

Members = list[tuple[int, int]]
"""Each term's id and the hash of its spelling."""


class Register:
    def __init__(self, output: str, current: Run | None) -> None:
        """`current` is the run whose concepts have the first claim to their ids."""
        self._folder = f"{output}/concept-ids"
        saved = [
            (row["concept_id"], list(zip(row["term_ids"], row["spellings"], strict=True)))
            for row in journal.read(self._folder, _SCHEMA.names)
        ]
        self._saved, self._current = dict(saved), _of_run(current) if current else {}
        # The kept runs stand in for files that are lost, or were never written.
        in_runs = [entry for run in kept_runs(output) for entry in _of_run(run).items()]
        self.history: list[tuple[str, Members]] = [*in_runs, *saved, *self._current.items()]
        """Every membership that an id has had. The last is the one that it has now."""

    def identify(self, groups: Sequence[Group], terms: Mapping[int, Term]) -> list[str]:
        # Another release may give a term another id, and a larger corpus another spelling.
        today = {text_hash(text): key for key, term in terms.items() for text in term.spellings}
        today |= {text_hash(term.text): key for key, term in terms.items()}
        history = [
            (name, [key if key in terms else today.get(spelled, key) for key, spelled in members])
            for name, members in self.history
        ]
        return identify(groups, history, self._current.keys())

    def save(self, concepts: pa.Table) -> None:
        """Before the run is published, so that no id is ever out and unknown here."""
        known = dict(self.history) | _members(concepts)
        rows = [
            dict(zip(_SCHEMA.names, (name, *zip(*members, strict=True)), strict=True))
            for name, members in known.items()
            if self._saved.get(name) != members
        ]
        if rows:
            journal.append(self._folder, pa.Table.from_pylist(rows, _SCHEMA))


def identify(
    groups: Sequence[Group], history: Sequence[tuple[str, Group]], current: Collection[str]
) -> list[str]:
    """Each group's id: that of the known concept which it overlaps most, or a new one."""
    known, has_been = dict(history), {(name, frozenset(terms)) for name, terms in history}
    held_by = defaultdict(list)
    for age, (name, terms) in enumerate(known.items()):
        for term in terms:
            held_by[term].append((age, name))
    claims = []
    for at, terms in enumerate(groups):
        for (age, name), shared in Counter(one for term in terms for one in held_by[term]).items():
            differing = len(terms) + len(known[name]) - 2 * shared
            is_new_to_it = (name, frozenset(terms)) not in has_been
            # One term in common may be another sense of it, as with an ambiguous acronym.
            if shared > 1 or not is_new_to_it:
                closeness = differing > 0, shared < 2, is_new_to_it, -shared
                claims.append((closeness, name not in current, differing, age, name, at))
    ids: dict[int, str] = {}
    taken = set()
    for *_, name, at in sorted(claims):
        if at not in ids and name not in taken:
            ids[at] = name
            taken.add(name)
    return [ids.get(at) or _new_id(terms, known) for at, terms in enumerate(groups)]


def _new_id(terms: Group, used: Collection[str]) -> str:
    """From the terms, so that runs which share no history still agree."""
    seeds = (f"{salt} {sorted(terms)}".encode() for salt in itertools.count())
    names = (f"c{hashlib.sha256(seed).hexdigest()[:12]}" for seed in seeds)
    return next(name for name in names if name not in used)


def _of_run(run: Run) -> dict[str, Members]:
    with suppress(DamagedTable):
        return _members(run.read("concepts")) if "concepts" in run.manifest["tables"] else {}
    return {}


def _members(concepts: pa.Table) -> dict[str, Members]:
    found = defaultdict(list)
    for row in concepts.sort_by("term").to_pylist():
        found[row["concept_id"]].append((row["term_id"], text_hash(row["term"])))
    return dict(found)
