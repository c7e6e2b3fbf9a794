"""Shortlists with their evidence, graded by lists: what `fusion` learns from and is scored on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.evaluation.metrics import References
from mwtsyn_spark.fusion import learning, model
from mwtsyn_spark.fusion.ranker import Examiner
from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.ranking.distribution import blocks_of
from mwtsyn_spark.terms.index import Terms
from mwtsyn_spark.text.lists import read_rows

Pair = tuple[str, str]
VERDICTS = {
    "synonym": model.SAME,
    "acronym": model.SAME,
    "broader": model.BROADER,
    "narrower": model.NARROWER,
    "related": model.RELATED,
}


@dataclass(frozen=True)
class Lists:
    synonyms: References
    acronyms: References
    judged: References
    verdicts: Array

    @classmethod
    def match(
        cls,
        synonyms: Sequence[Pair],
        acronyms: Sequence[Pair],
        verdicts: Mapping[Pair, int],
        match: Callable[[list[str]], Terms],
    ) -> "Lists":
        some = (References.match(list(pairs), match) for pairs in (synonyms, acronyms, verdicts))
        return cls(next(some), next(some), next(some), np.array(list(verdicts.values()), np.int64))

    @property
    def paired(self) -> list[str]:
        """The terms that the lists give a synonym or an acronym."""
        same = np.flatnonzero(self.verdicts == model.SAME)
        sides = [side for pairs in (self.synonyms, self.acronyms) for side in vars(pairs).values()]
        sides += [side.take(same) for side in vars(self.judged).values()]
        return [text for side in sides for text in side.text.to_pylist()]

    @property
    def queries(self) -> Terms:
        return self.synonyms.queries.join(self.acronyms.queries).join(self.judged.queries).by_id()


def read_verdicts(file: locations.Location) -> dict[Pair, int]:
    """Lines of a term, a candidate, and what the candidate is to the term."""
    verdicts, headers = {}, 0
    for line, row in read_rows(file):
        cells = [cell for cell in row if cell]
        if len(cells) >= 3 and cells[2].lower() in VERDICTS:
            verdicts[cells[0], cells[1]] = VERDICTS[cells[2].lower()]
            continue
        headers += len(cells) > 1
        if verdicts or headers > 1:  # above the first verdict, a title and one header pass
            raise InputError(
                f"{file}, {line}: expected a term, a candidate, and one of {', '.join(VERDICTS)}."
            )
    return verdicts


def examples(examine: Examiner, lists: Lists) -> pd.DataFrame:
    queries, parts = lists.queries, []
    for block in map(queries.take, blocks_of(queries)):
        query, row, evidence = examine(block)
        ids = {"query_id": block.ids[query], "candidate_id": examine.space.terms.ids[row]}
        parts.append(pd.DataFrame(ids | evidence))
    return pd.concat(parts, ignore_index=True)


def grade(table: pd.DataFrame, lists: Mapping[str, Lists]) -> pd.DataFrame:
    """A pair counts in either direction and in any corpus. Its concept holds no negatives."""
    pair = pd.MultiIndex.from_frame(table[["query_id", "candidate_id"]])

    def among(kind: str) -> Array:
        ids = np.concatenate([id_pairs(getattr(some, kind)) for some in lists.values()])
        return pair.isin(pd.MultiIndex.from_arrays(np.concatenate([ids, ids[:, ::-1]]).T))

    concept = concepts(lists)
    kindred = (table["query_id"].map(concept) == table["candidate_id"].map(concept)).to_numpy()
    grades = {
        learning.SYNONYM: among("synonyms"),
        learning.ACRONYM: among("acronyms"),
        learning.UNKNOWN: kindred,
    }
    listed, verdict = np.zeros(len(table), bool), np.full(len(table), -1)
    for name, some in lists.items():
        here = (table["corpus"] == name).to_numpy()
        listed[here] = table["query_id"][here].isin(some.synonyms.queries.ids)
        judged = pd.Series(some.verdicts, pd.MultiIndex.from_arrays(id_pairs(some.judged).T))
        verdict[here] = judged[~judged.index.duplicated()].reindex(pair[here], fill_value=-1)
    graded = table.assign(
        grade=np.select(list(grades.values()), list(grades), learning.OTHER),
        listed=listed,
        verdict=verdict,
    )
    return graded[graded["query_id"].isin(concept.index) | (verdict >= 0)].reset_index(drop=True)


def concepts(lists: Mapping[str, Lists]) -> pd.Series:
    """By term id, a number shared by all the terms that the lists connect."""
    pairs = np.concatenate(
        [id_pairs(kind) for some in lists.values() for kind in (some.synonyms, some.acronyms)]
    )
    ids, ends = np.unique(pairs, return_inverse=True)
    graph = sparse.coo_array((np.ones(len(pairs)), ends.reshape(-1, 2).T), (len(ids), len(ids)))
    return pd.Series(connected_components(graph, directed=False)[1], ids)


def id_pairs(references: References) -> Array:
    return np.stack([references.queries.ids, references.synonyms.ids], axis=1)
