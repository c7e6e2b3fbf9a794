"""Each method's published ranking, against plain loops over the same run's tables."""

import math
import shutil
from collections import defaultdict
from functools import cached_property

import numpy as np
import pytest
import samples

import mwtsyn_spark
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.stages.methods import METHODS
from mwtsyn_spark.text.normaliser import normalise

TOP = 8
PAPER_METHODS = [name for name, method in METHODS.items() if method.in_paper]
METHODS_OF = {
    "en": PAPER_METHODS,
    "fr": ["dictionary", "semi-comp-llr-jac", "semi-comp-sg", "full-comp-sg", "phrase-sg"],
}
QUERIES = {
    "en": ["wind farm", "angle of attack", "vertical axis turbine", "noise level", "coast"],
    "fr": ["parc éolien", "système de commande", "éolienne à axe vertical", "niveau de bruit"],
}
DICTIONARY = {
    "en": [
        ("park", "farm"),
        ("attack", "incidence"),
        ("turbine", "machine"),
        ("noise", "power"),
        ("level", "output"),
        ("noise", "sound"),
        ("vertical axis", "wind"),
        ("turbine", "farm"),
    ],
    "fr": [("parc", "site"), ("commande", "contrôle"), ("éolienne", "aérogénérateur")],
}


def cosine(a, b):
    return float(a @ b / np.linalg.norm(a) / np.linalg.norm(b))


class Naive:
    def __init__(self, run):
        self.run = run
        self.words = {row["word_id"]: row for row in run.read("vocabulary").to_pylist()}
        self.terms = {
            row["term"]: tuple(w for w in row["word_ids"] if self.words[w]["kind"] <= Kind.RARE)
            for row in run.read("terms", ["term", "word_ids"]).to_pylist()
        }
        self.by_id, self.by_label = defaultdict(dict), defaultdict(dict)
        for row in run.read("vectors").to_pylist():
            self.by_id[row["model"]][row["word_id"]] = np.array(row["vector"])
            self.by_label[row["model"]][row["word"]] = np.array(row["vector"])

    @cached_property
    def contexts(self):
        found = defaultdict(dict)
        for row in self.run.read("cooccurrence").to_pylist():
            for weight in ("mi", "lo", "llr"):
                found[weight, row["word_id"]][row["context_id"]] = max(row[weight], 0)
        return found

    def score(self, method, query, candidate):
        ours, theirs = self.terms[query], self.terms[candidate]
        match method.split("-"):
            case ["dictionary"]:
                return self.rules(ours, theirs)
            case ["phrase", _]:
                vectors = self.by_label[method]
                known = query in vectors and candidate in vectors
                return cosine(vectors[query], vectors[candidate]) if known else None
            case ["full", _, model]:
                return self.summed(model, ours, theirs)
        if len(ours) != len(theirs) or ours == theirs:
            return None
        if ours[0] != theirs[0] and ours[-1] != theirs[-1]:
            return None
        while ours[0] == theirs[0]:
            ours, theirs = ours[1:], theirs[1:]
        while ours[-1] == theirs[-1]:
            ours, theirs = ours[:-1], theirs[:-1]
        match method.split("-")[2:]:
            case [model]:
                return self.summed(model, ours, theirs)
            case [weight, measure]:
                pairs = zip(ours, theirs, strict=True)
                return math.prod(self.related(weight, measure, *pair) for pair in pairs) or None

    def summed(self, model, ours, theirs):
        vectors = self.by_id[model]
        if all(word in vectors for word in ours + theirs):
            return cosine(sum(vectors[w] for w in ours), sum(vectors[w] for w in theirs))
        return None

    def related(self, weight, measure, one, other):
        a, b = self.contexts[weight, one], self.contexts[weight, other]
        if one == other or not any(a.values()) or not any(b.values()):
            return one == other
        a, b = np.array([(a.get(context, 0), b.get(context, 0)) for context in a | b]).T
        return cosine(a, b) if measure == "cos" else np.minimum(a, b).sum() / np.maximum(a, b).sum()

    @cached_property
    def synonyms(self):
        id_of = {row["key"]: word for word, row in self.words.items()}
        pairs = {
            tuple(tuple(id_of[key] for key in normalise(side, self.run.lang).keys) for side in pair)
            for pair in DICTIONARY[self.run.lang]
        }
        return pairs | {pair[::-1] for pair in pairs}

    def rules(self, ours, theirs):
        scores = []
        for i in range(1, len(ours)):
            for j in range(1, len(theirs)):
                sides = (ours[:i], theirs[:j]), (ours[i:], theirs[j:])
                same = sum(a == b for a, b in sides)
                listed = sum(side in self.synonyms for side in sides)
                scores.append({(1, 1): 1, (0, 2): 0.5}.get((same, listed), 0))
        return max(scores, default=0) or None


def rank_all(lang, corpus, earlier, spark, folder):
    shutil.copytree(earlier.output, folder / "out", symlinks=True)
    (folder / "queries.txt").write_text("\n".join(QUERIES[lang]), "utf-8")
    dictionary = samples.write_pairs(folder / "dictionary.tsv", DICTIONARY[lang])
    run = mwtsyn_spark.run(
        corpus,
        folder / "out",
        lang=lang,
        queries=folder / "queries.txt",
        methods=METHODS_OF[lang],
        top=TOP,
        settings=samples.QUICK | {"dictionary.path": str(dictionary)},
        spark=spark,
    )
    return Naive(run)


@pytest.fixture(scope="module")
def en(english_corpus, english_run, spark, tmp_path_factory):
    return rank_all("en", english_corpus, english_run, spark, tmp_path_factory.mktemp("methods"))


@pytest.fixture(scope="module")
def fr(french_corpus, french_run, spark, tmp_path_factory):
    return rank_all("fr", french_corpus, french_run, spark, tmp_path_factory.mktemp("methods"))


@pytest.mark.parametrize(
    ("lang", "method"),
    [(lang, method) for lang, methods in METHODS_OF.items() for method in methods],
)
def test_ranking_equals_the_naive_one(request, lang, method):
    naive = request.getfixturevalue(lang)
    rows = naive.run.read("candidates").sort_by("rank").to_pylist()
    rows = [row for row in rows if row["method"] == method]
    assert len({row["query"] for row in rows}) >= 3
    for query in QUERIES[naive.run.lang]:
        scores = {term: naive.score(method, query, term) for term in naive.terms if term != query}
        best = sorted((score for score in scores.values() if score is not None), reverse=True)
        ranked = [row for row in rows if row["query"] == query]
        published = pytest.approx([row["score"] for row in ranked], abs=1e-4)
        assert best[:TOP] == published
        assert [scores[row["candidate"]] for row in ranked] == published
