"""The methods by name: the tables that each reads, and how its ranker is made from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.corpus.vocabulary import Vocabulary
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.pipeline.stages import Stages
from mwtsyn_spark.ranking.composition import FullComp, SemiComp, vector_similarity
from mwtsyn_spark.ranking.distribution import Ranker
from mwtsyn_spark.terms.index import Terms


@dataclass(frozen=True)
class Method:
    maker: Callable[[Stages], Callable[[Terms], Ranker]]
    """Loads what the ranker needs. The result is broadcast, so it must pickle."""
    models: tuple[str, ...] = ()
    """The word vectors that it reads."""
    inputs: Callable[[Stages], Any] = lambda _: None
    """Whatever else its rankings depend on."""


def _semi_comp(candidates: Terms, vocabulary: Vocabulary, vectors: Array) -> Ranker:
    return SemiComp(candidates, vocabulary, vector_similarity(vectors))


def _on_vectors(ranker: Callable[..., Ranker], model: str) -> Method:
    return Method(
        lambda s: partial(ranker, vocabulary=s.vocabulary(), vectors=s.vectors(model)), (model,)
    )


METHODS = {
    "full-comp-sg": _on_vectors(FullComp, "sg"),
    "semi-comp-sg": _on_vectors(_semi_comp, "sg"),
}


def choose(names: Sequence[str]) -> dict[str, Method]:
    for name in names:
        if name not in METHODS:
            raise InputError(f"Unknown method {name!r}. The methods are: {', '.join(METHODS)}.")
    return {name: METHODS[name] for name in names}
