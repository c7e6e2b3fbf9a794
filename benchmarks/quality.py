"""MAP of `fusion` under the open protocol, always from a model that has not seen what it scores.

python benchmarks/quality.py DATA WORK [--ablations]
"""

import argparse
import os
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from mwtsyn_spark.commands.train import Corpus, prepare, read_corpora
from mwtsyn_spark.config import load
from mwtsyn_spark.evaluation.examples import concepts, id_pairs
from mwtsyn_spark.evaluation.metrics import DEPTH
from mwtsyn_spark.fusion import learning
from mwtsyn_spark.fusion.knowledge import Space
from mwtsyn_spark.fusion.model import take
from mwtsyn_spark.languages.language import Kind, language
from mwtsyn_spark.ranking.distribution import rank_block
from mwtsyn_spark.ranking.neighbours import nearest
from mwtsyn_spark.spark.session import start
from mwtsyn_spark.stages import fusion_stages
from mwtsyn_spark.stages.jobs import open_stages
from mwtsyn_spark.stages.methods import METHODS
from mwtsyn_spark.text.normaliser import normalise

CORPORA = Path(__file__).parents[1] / "training" / "corpora.toml"
FOLDS = 4
DOMAINS = {
    "en-pubmed": "medicine",
    "en-medquad": "medicine",
    "fr-medical": "medicine",
    "en-agri": "agriculture",
}
REPORTED = {
    "en-wind": ("en-wind", "synonyms.tsv"),
    "en-wind, variable length": ("en-wind", "variable-length.tsv"),
    "fr-wind": ("fr-wind", "synonyms.tsv"),
    "en-breast-cancer": ("en-breast-cancer", "synonyms.tsv"),
    "fr-breast-cancer": ("fr-breast-cancer", "synonyms.tsv"),
}
ABLATIONS = {
    "text patterns": (
        "cue_",
        "clean_",
        "naming",
        "named",
        "shared_name",
        "second_hand",
        "kind_",
        "coordinated",
        "opposed",
        "alternative",
    ),
    "term contexts": ("context", "near", "next", "paragraphs"),
    "residuals": ("lost_", "gained_", "swap_", "residual", "beyond_shared"),
    "termhood": ("termhood", "left_", "right_", "head_", "tail_", "cohesion", "verbal"),
}


def mean_ap(ranked, pairs):
    """`ranked` has query_id, candidate_id and score. No listed term is left out of the mean."""
    rank = ranked.groupby("query_id")["score"].rank(ascending=False, method="first")
    listed = pd.MultiIndex.from_frame(ranked[["query_id", "candidate_id"]]).isin(
        list(map(tuple, pairs))
    )
    best = rank[listed & (rank <= DEPTH)].groupby(ranked["query_id"]).min()
    return 100 * (1 / best).sum() / len(np.unique(pairs[:, 0])) if len(pairs) else np.nan


def content_words(text, lang):
    return {key for key in normalise(text, lang).keys if language(lang).kind(key) <= Kind.NUMBER}


def no_word_in_common(references, lang):
    words = partial(content_words, lang=lang)
    texts = zip(
        references.queries.text.to_pylist(), references.synonyms.text.to_pylist(), strict=True
    )
    return id_pairs(references)[[words(a).isdisjoint(words(b)) for a, b in texts]]


def apply(table, training, without=()):
    """The first DEPTH candidates of each shortlist, by a model fitted to `training`."""
    model, evidence = learning.fit(training, without), learning.evidence_of(table)
    rows, score, confidence = model.rank(
        learning.groups(table), table["candidate_id"].to_numpy(), evidence, DEPTH
    )
    relation = model.relations(take(evidence, rows), confidence)
    return (
        table.iloc[rows][["corpus", "query_id", "candidate_id"]]
        .assign(score=score, relation=relation)
        .reset_index(drop=True)
    )


def by_concept(table, concept):
    """A concept is in one fold in every corpus, so overlapping lists cannot leak."""
    fold = table["query_id"].map(concept) % FOLDS
    return [(table[fold == k], table[fold != k]) for k in range(FOLDS)]


def by_domain(table, concept):
    domain = table["corpus"].map(DOMAINS)
    for name in domain.unique():
        scored = table[(domain == name) & table["listed"]]
        yield scored, unseen(table[domain != name], concept, scored["query_id"])


def unseen(table, concept, term_ids):
    kindred = table["query_id"].map(concept).isin(concept.reindex(term_ids).dropna())
    return table[~kindred & ~table["query_id"].isin(term_ids)]


def baselines(corpus, lists, output, spark):
    """On the same terms and the same default vectors."""
    config = load(None, {"lang": corpus.lang})
    queries = lists.synonyms.queries
    queries = queries.take(np.unique(queries.ids, return_index=True)[1])
    pairs, figures = id_pairs(lists.synonyms), {}
    with open_stages(corpus.input, output, "train", config, spark) as stages:
        terms, depth = stages.terms(), np.full(len(queries), DEPTH)
        rankers = {
            name: METHODS[name].maker(stages, queries)(terms)
            for name in ("full-comp-sg", "semi-comp-sg")
        }
        if fusion_stages.encoder(stages):
            space = Space(terms, fusion_stages.knowledge(stages, queries))

            def by_encoder(asked, k):
                found = nearest(
                    space.describe_queries(asked).dense["encoder"], space.pool.dense["encoder"], k
                )
                return found._replace(candidate=space.pool.row[found.candidate])

            rankers["encoder alone"] = by_encoder
        for name, ranker in rankers.items():
            figures[name] = mean_ap(rank_block(ranker, queries, terms, depth).to_pandas(), pairs)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work")
    parser.add_argument("--ablations", action="store_true")
    options = parser.parse_args()
    os.environ["DATA"] = str(data := options.data.absolute())
    spark, config = start(1 << 25), load(None)
    corpora = read_corpora(CORPORA)
    tables, lists = prepare(corpora, options.work, config, spark)
    concept = concepts(lists)
    rows = {
        name: baselines(corpus, lists[name], f"{options.work}/{name}", spark)
        for name, corpus in corpora.items()
    }

    def record(column, ranked, pairs_of=lambda name: id_pairs(lists[name].synonyms)):
        for name, some in ranked.groupby("corpus"):
            rows[name][column] = mean_ap(some, pairs_of(name))

    def default(results):
        """Each corpus as the variant that its language gets by default."""
        with_encoder = results["encoder"]
        rest = results["corpus"][~results["corpus"]["corpus"].isin(with_encoder["corpus"].unique())]
        return pd.concat([with_encoder, rest], ignore_index=True)

    folded = {
        v: pd.concat([apply(*split) for split in by_concept(t, concept)], ignore_index=True)
        for v, t in tables.items()
    }
    record("new terms", ranked := default(folded))
    record("new terms, corpus only", folded["corpus"])
    record(
        "new terms, no common word",
        ranked,
        lambda name: no_word_in_common(lists[name].synonyms, name[:2]),
    )
    record(
        "acronyms",
        ranked[ranked["relation"] == "acronym"],
        lambda name: id_pairs(lists[name].acronyms),
    )
    shown = ranked.groupby(["corpus", "query_id"]).head(config.ranking.top)
    record(
        "acronyms, within --top",
        shown[shown["relation"] == "acronym"],
        lambda name: id_pairs(lists[name].acronyms),
    )
    abroad = {
        v: pd.concat([apply(*split) for split in by_domain(t, concept)], ignore_index=True)
        for v, t in tables.items()
    }
    record("new domain", default(abroad))
    record("new domain, corpus only", abroad["corpus"])

    print(pd.DataFrame(rows).round(1).to_string(na_rep="-"), flush=True)

    # The small lists are only reported on. One model serves them all, with their concepts removed.
    small, rows = {}, {}
    for name, (folder, file) in REPORTED.items():
        corpus = Corpus(
            input=str(data / folder / "corpus"),
            references=str(data / folder / file),
            lang=folder[:2],
        )
        examples, matched = prepare({folder: corpus}, options.work, config, spark)
        lists[name] = matched[folder]
        rows[name] = baselines(corpus, lists[name], f"{options.work}/{folder}", spark)
        for variant, table in examples.items():
            small.setdefault(variant, []).append(table.assign(corpus=name))
    terms = np.concatenate([id_pairs(lists[name].synonyms).ravel() for name in REPORTED])
    scored = {
        v: apply(pd.concat(some, ignore_index=True), unseen(tables[v], concept, terms))
        for v, some in small.items()
    }
    record("new terms", default(scored))
    record("new terms, corpus only", scored["corpus"])
    record(
        "new terms, no common word",
        default(scored),
        lambda name: no_word_in_common(lists[name].synonyms, name[:2]),
    )
    print(pd.DataFrame(rows).round(1).to_string(na_rep="-"), flush=True)

    if options.ablations:
        rows = {name: {} for name in corpora}
        table = tables["encoder"]
        for column, marks in {"nothing": (), **ABLATIONS}.items():
            without = [
                name for name in learning.evidence_of(table) if any(mark in name for mark in marks)
            ]
            test, train = next(
                split for split in by_domain(table, concept) if "en-agri" in set(split[0]["corpus"])
            )
            record(f"new domain, without features of {column}", apply(test, train, without))
        print(pd.DataFrame(rows).dropna(axis=1).round(1).to_string())


if __name__ == "__main__":
    main()
