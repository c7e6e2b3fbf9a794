"""What the job's shortcuts cost on en-large, against en-pubmed's list. Nothing here is timed.

python benchmarks/shortcuts.py DATA WORK [KEY=VALUE]...

With settings, such as embeddings.token_budget=48000000, it prints MAP under each in turn.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
from held_out import held_out_model

import mwtsyn_spark
from mwtsyn_spark.config import load
from mwtsyn_spark.evaluation.examples import id_pairs
from mwtsyn_spark.evaluation.metrics import References
from mwtsyn_spark.fusion import knowledge
from mwtsyn_spark.fusion.retrieval import Retrieval
from mwtsyn_spark.stages import fusion_stages
from mwtsyn_spark.stages.corpus_stages import Stages
from mwtsyn_spark.stages.jobs import open_stages
from mwtsyn_spark.text.lists import read_pairs


def recall(stages: Stages, references: References) -> None:
    """The share of listed terms that still have a listed synonym after each narrowing."""
    queries, terms = references.queries, stages.terms()
    queries = queries.take(np.unique(queries.ids, return_index=True)[1])
    known, pairs = fusion_stages.knowledge(stages, queries), id_pairs(references)

    def shortlisted() -> list[bool]:
        space = knowledge.Space(terms, known)
        found = Retrieval(space)(space.describe_queries(queries))
        offered = set(zip(queries.ids[found.query], space.pool.terms.ids[found.slot], strict=True))
        return [tuple(pair) in offered for pair in pairs]

    kept = {
        "the terms": np.isin(pairs[:, 1], terms.ids),
        "the pool": np.isin(pairs[:, 1], terms.ids[known.pool]),
        "the shortlist": shortlisted(),
    }
    with patch.dict(knowledge._AXES, dict.fromkeys(knowledge._AXES, 10_000)):
        kept["a shortlist searched on all axes"] = shortlisted()
    for name, rows in kept.items():
        print(f"Recall of {name}: {len(np.unique(pairs[rows, 0])) / len(queries):.1%}")


def main(data: Path, work: Path, *changes: str) -> None:
    corpus, references = data / "en-large" / "corpus", data / "en-pubmed" / "synonyms.tsv"
    shared = {"ranking.model": str(held_out_model(data, work)), "ranking.max_queries": 1}
    for change in changes or [""]:
        settings = shared | dict([change.split("=")] if change else [])
        run = mwtsyn_spark.run(
            corpus,
            work / "en-large",
            references=references,
            methods="fusion,full-comp-sg",
            settings=settings,
        )
        rows = [row for row in run.read("metrics").to_pylist() if row["protocol"] == "open"]
        print(
            change or "Defaults", *(f"{row['method']} {row['map']:.1f}" for row in rows), sep=", "
        )
    if not changes:
        with open_stages(corpus, run.output, "latest", load(None, settings), None) as stages:
            recall(stages, References.match(read_pairs(references), stages.match))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
