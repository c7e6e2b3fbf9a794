"""The tables that depend on the user's lists: queries, candidates and metrics."""

from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.evaluation import averages, metrics, protocols
from mwtsyn_spark.ranking import distribution, queries
from mwtsyn_spark.stages.corpus_stages import Stages, once
from mwtsyn_spark.stages.methods import Method
from mwtsyn_spark.store import schemas
from mwtsyn_spark.store.fingerprints import code_version
from mwtsyn_spark.store.tables import Facts, Table
from mwtsyn_spark.terms.index import Terms


class Rankings:
    def __init__(
        self,
        stages: Stages,
        methods: dict[str, Method],
        asked: list[str] | None,
        pairs: list[tuple[str, str]],
    ) -> None:
        self.stages, self.store, self.config = stages, stages.store, stages.config.ranking
        self.methods, self.asked, self.pairs = methods, asked, pairs
        self.locks, self.results = stages.locks, stages.results

    @once
    def references(self) -> metrics.References:
        return metrics.References.match(self.pairs, self.stages.match)

    @once
    def queries(self) -> Terms:
        if self.asked is None:
            chosen = queries.best_multiword(self.stages.terms(), self.config.max_queries)
        else:
            chosen = self.stages.match(self.asked)
        return queries.distinct(chosen.join(self.references().queries) if self.pairs else chosen)

    @once
    def answerable(self) -> Terms:
        return queries.of_known_words(self.queries())

    def depths(self) -> Array:
        listed = np.isin(self.answerable().ids, self.references().queries.ids if self.pairs else [])
        return np.maximum(self.config.top, listed * metrics.DEPTH)

    @once
    def ranking(self, name: str) -> Table:
        method, stages = self.methods[name], self.stages

        def build(_: Facts) -> DataFrame:
            return distribution.rank(
                self.store.session.spark,
                name,
                method.maker(stages, self.answerable()),
                self.answerable(),
                stages.terms(),
                self.depths(),
                stages.config.lang,
                stages.tasks,
            )

        inputs = (
            stages.terms_table().key,
            [stages.vectors_table(model).key for model in method.models],
            method.inputs(stages),
            self.asked or self.config.max_queries,
            [query for query, _ in self.pairs],
            self.config.top,
            code_version(*method.code, *(["evaluation"] if self.pairs else [])),
        )
        return self.store.table(f"ranking_{name}", inputs, build)

    @once
    def candidates(self) -> Table:
        parts = [self.ranking(name) for name in self.methods]
        if len(parts) == 1 and not self.pairs:
            return parts[0]

        def build(_: Facts) -> DataFrame:
            rows = reduce(DataFrame.unionByName, map(self.store.frame, parts))
            return rows.where(f"rank <= {self.config.top}")

        return self.store.table("candidates", [part.key for part in parts], build)

    def statuses(self) -> Table:
        candidates, min_count = self.candidates(), self.stages.training_config().min_count

        def build(facts: Facts) -> pa.Table:
            asked = self.queries()
            firsts = self.store.read(candidates, ["query_id"], pc.field("rank") == 1)
            answered = np.isin(asked.ids, firsts["query_id"].to_numpy())
            status = queries.statuses(asked, answered, self.stages.vocabulary(), min_count)
            facts["statuses"] = {
                str(s): int(n) for s, n in zip(*np.unique(status, return_counts=True), strict=True)
            }
            return pa.table([asked.text, asked.ids, status], schema=schemas.QUERIES)

        return self.store.table("queries", (candidates.key, min_count), build)

    def ranks(self, name: str) -> pa.Table:
        listed = pc.field("query_id").isin(self.references().queries.ids)
        ranking = self.store.read(self.ranking(name), ["query_id", "candidate_id", "rank"], listed)
        return self.protocol("open").locate(ranking, {"method": name}, self.trained_terms(name))

    def trained_terms(self, name: str) -> set[str] | None:
        return self.methods[name].trained_terms(self.stages.config)

    @once
    def protocol(self, name: str) -> protocols.Protocol:
        stages, floor = self.stages, self.stages.config.evaluation.paper_frequency
        return protocols.define(name, self.references(), stages.terms(), stages.vocabulary(), floor)

    def evaluation(self) -> dict[str, Table]:
        inputs = (
            [self.ranking(name).key for name in self.methods],
            self.pairs,
            [terms and sorted(terms) for terms in map(self.trained_terms, self.methods)],
            self.stages.config.evaluation,
            code_version("evaluation"),
        )

        def ranks(_: Facts) -> pa.Table:
            parts = [self.ranks(name) for name in self.methods]
            if entries := [
                ({"method": name}, method.maker(self.stages, self.queries()))
                for name, method in self.methods.items()
                if method.in_paper
            ]:
                spark, paper = self.store.session.spark, [self.protocol("paper")]
                parts.append(protocols.evaluate(spark, [[e] for e in entries], paper).toArrow())
            return pa.concat_tables(
                part.select(schemas.REFERENCE_RANKS.names).cast(schemas.REFERENCE_RANKS)
                for part in parts
            )

        located = self.store.table("reference_ranks", inputs, ranks)
        figures = self.store.table(
            "metrics", inputs, lambda _: averages.figures(self.store.read(located), schemas.METRICS)
        )
        return {"reference_ranks": located, "metrics": figures}
