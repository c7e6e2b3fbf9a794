"""The methods by name: the tables that each reads, and how its ranker is made from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mwtsyn_spark.config import Config
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.paper import dictionary_files
from mwtsyn_spark.paper.distributional import MEASURES, WEIGHTS
from mwtsyn_spark.ranking.distribution import Maker
from mwtsyn_spark.stages import fusion_stages, paper_stages
from mwtsyn_spark.stages.corpus_stages import Stages
from mwtsyn_spark.terms.index import Terms


@dataclass(frozen=True)
class Method:
    maker: Callable[[Stages, Terms], Maker]
    """Loads what the ranker needs for these queries. The result is broadcast, so it must pickle."""
    models: tuple[str, ...] = ()
    """The word vectors that it reads."""
    inputs: Callable[[Stages], Any] = lambda _: None
    """Whatever else its rankings depend on."""
    check: Callable[[Config], Any] = lambda _: None
    """Raises InputError, before any work, if it cannot run."""
    code: tuple[str, ...] = ("ranking", "paper")
    """The folders that its rankings depend on."""
    in_paper: bool = False
    """The paper's methods are blind to frequency, so they are scored under its protocol too."""
    describe: Callable[[Stages], dict[str, Any]] = lambda _: {}
    """Its entries in the manifest."""
    trained_terms: Callable[[Config], set[str] | None] = lambda _: set()
    """The marks of the terms whose pairs it has learned from. None if that is not recorded."""


def _on_vectors(name: str, model: str) -> Method:
    return Method(
        lambda s, _: paper_stages.on_vectors(s, name, s.vectors_table(model)),
        (model,),
        in_paper=True,
    )


def _on_contexts(weight: str, measure: str) -> Method:
    return Method(
        lambda s, _: paper_stages.on_contexts(s, weight, measure),
        inputs=lambda s: (s.cooccurrence().key, paper_stages.context_floor(s)),
        in_paper=True,
        describe=lambda s: {"context_floor": paper_stages.context_floor(s)},
    )


METHODS = {
    "fusion": Method(
        fusion_stages.maker,
        ("sg",),
        fusion_stages.inputs,
        fusion_stages.load,
        code=("ranking", "fusion"),
        describe=fusion_stages.describe,
        trained_terms=fusion_stages.trained_terms,
    ),
    **{name: _on_vectors(name, model) for name, model in paper_stages.MODELS.items()},
    **{f"semi-comp-{w}-{m}": _on_contexts(w, m) for w in WEIGHTS for m in MEASURES},
    "dictionary": Method(
        lambda s, _: paper_stages.on_dictionary(s),
        inputs=lambda s: paper_stages.dictionary(s).key,
        check=dictionary_files.locate,
        in_paper=True,
    ),
}


def choose(names: Sequence[str]) -> dict[str, Method]:
    for name in names:
        if name not in METHODS:
            raise InputError(f"Unknown method {name!r}. The methods are: {', '.join(METHODS)}.")
    return {name: METHODS[name] for name in names}
