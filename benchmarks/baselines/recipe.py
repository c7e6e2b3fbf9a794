"""The paper's recipe as one script: lemmas, n-grams, skip-gram, and Full-Comp.

It trains once, ranks the list's terms, and then as many others as make 20,000 queries. It prints
its MAP and the seconds spent on those others. A budget makes it one epoch on that many tokens.
"""

import gzip
import json
import os
import random
import re
import sys
import time
from collections import Counter, defaultdict
from functools import cache
from itertools import accumulate, compress
from operator import and_
from pathlib import Path

import numpy as np
import simplemma
from gensim.models import Word2Vec

from mwtsyn_spark.languages.language import language

Term = tuple[str, ...]
_TOKEN = re.compile(r"\w+|[^\w\s-]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_LENGTHS, _FLOOR, _DEPTH, _QUERIES = range(1, 5), 5, 100, 20_000


@cache
def lemma(token: str) -> str:
    return simplemma.lemmatize(token, "en").lower()


@cache
def can_end_term(word: str) -> bool:
    return word[0].isalpha() and not language("en").is_closed(word)


def analyse(text: str) -> Term:
    return tuple(map(lemma, _TOKEN.findall(text.lower())))


def read(corpus: Path) -> list[Term]:
    sentences = []
    for file in sorted(corpus.glob("*.gz")):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            sentences += [analyse(part) for line in lines for part in _SENTENCE_END.split(line)]
    return [sentence for sentence in sentences if sentence]


def count_terms(sentences: list[Term]) -> list[Term]:
    """The commonest first."""
    counts: Counter[Term] = Counter()
    for sentence in sentences:
        ends = list(map(can_end_term, sentence))
        for length in _LENGTHS:
            grams = zip(*(sentence[at:] for at in range(length)), strict=False)
            counts.update(compress(grams, map(and_, ends, ends[length - 1 :])))
    common = (gram for gram, count in counts.items() if count >= _FLOOR)
    frequent = (gram for gram in common if all(word[0].isalnum() for word in gram))
    return sorted(frequent, key=counts.__getitem__, reverse=True)


def train(sentences: list[Term], budget: int | None) -> Word2Vec:
    sentences = [tuple(word for word in some if word[0].isalnum()) for some in sentences]
    if budget:
        shuffled = random.Random(1).sample(sentences, len(sentences))
        sentences = shuffled[: sum(n <= budget for n in accumulate(map(len, shuffled)))]
    skip_gram = {"sg": 1, "hs": 1, "negative": 5, "vector_size": 100, "window": 5, "min_count": 2}
    return Word2Vec(sentences, epochs=1 if budget else 15, workers=os.cpu_count() or 1, **skip_gram)


def compose(terms: list[Term], model: Word2Vec) -> np.ndarray:
    sums = np.zeros((len(terms), model.vector_size), np.float32)
    for row, term in enumerate(terms):
        for word in term:
            if word in model.wv:
                sums[row] += model.wv[word]
    return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)


def top(query: np.ndarray, candidates: np.ndarray, k: int) -> np.ndarray:
    """One matrix-vector product."""
    scores = candidates @ query
    best = np.argpartition(scores, -k)[-k:]
    return best[np.argsort(-scores[best], kind="stable")]


def main(corpus: str, references: str, budget: str) -> None:
    answers: dict[str, set[Term]] = defaultdict(set)
    for line in Path(references).read_text(encoding="utf-8").splitlines():
        term, synonym = line.split("\t")
        answers[term].add(analyse(synonym))
    sentences = read(Path(corpus))
    terms, model = count_terms(sentences), train(sentences, int(budget))
    matrix = compose(terms, model)

    def rank(queries: list[Term]) -> dict[Term, list[Term]]:
        best = (top(vector, matrix, _DEPTH + 1) for vector in compose(queries, model))
        found = zip(queries, best, strict=True)
        return {q: [terms[at] for at in rows if terms[at] != q][:_DEPTH] for q, rows in found}

    ranked = rank(list(map(analyse, answers)))
    started = time.monotonic()
    if not int(budget):
        others = [term for term in terms if len(term) > 1 and term not in ranked]
        rank(others[: _QUERIES - len(answers)])
    on_others = time.monotonic() - started
    hits = ([found in right for found in ranked[analyse(term)]] for term, right in answers.items())
    score = np.mean([100 / (some.index(True) + 1) if any(some) else 0 for some in hits])
    print(json.dumps([score, on_others]))


if __name__ == "__main__":
    main(*sys.argv[1:])
