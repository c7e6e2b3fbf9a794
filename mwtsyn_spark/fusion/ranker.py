"""Retrieval, evidence and the model, put together as a ranker."""

import numpy as np
import pyarrow as pa

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.fusion.features import gather_evidence
from mwtsyn_spark.fusion.features.pairs import Evidence
from mwtsyn_spark.fusion.knowledge import Knowledge, Space
from mwtsyn_spark.fusion.model import Model, take
from mwtsyn_spark.fusion.reasons import reasons
from mwtsyn_spark.fusion.retrieval import Retrieval
from mwtsyn_spark.ranking.neighbours import Explained, Scored, joined
from mwtsyn_spark.terms.index import Terms


class Examiner:
    """The part before the model, which training shares."""

    def __init__(self, candidates: Terms, knowledge: Knowledge) -> None:
        self.space = Space(candidates, knowledge)
        self._retrieve = Retrieval(self.space)

    def __call__(self, queries: Terms) -> tuple[Array, Array, Evidence]:
        """Shortlisted pairs of a query and a row of the term index, and their evidence."""
        described = self.space.describe_queries(queries)
        shortlist = self._retrieve(described)
        evidence = gather_evidence(self.space, described, shortlist) if len(shortlist.query) else {}
        return shortlist.query, self.space.pool.row[shortlist.slot], evidence


class Fusion:
    def __init__(self, candidates: Terms, knowledge: Knowledge, model: Model) -> None:
        self._examine, self._model = Examiner(candidates, knowledge), model

    def __call__(self, queries: Terms, depth: int) -> Scored | Explained:
        query, row, evidence = self._examine(queries)
        if not len(query):
            return joined([])
        kept, score, confidence = self._model.rank(query, row, evidence, depth)
        found, evidence = Scored(query[kept], row[kept], score), take(evidence, kept)
        space = self._examine.space
        quoted = space.links.quotation(space.rows(queries)[found.query], found.candidate)
        details = {
            "relation": self._model.relations(evidence, confidence),
            "confidence": np.round(confidence, 4),
            "reasons": pa.array(reasons(evidence), pa.list_(pa.string())),
            "evidence_sentence": quoted["sentence"],
            "evidence_source": quoted["source"],
        }
        return Explained(found, pa.table(details))
