"""Ranked synonyms of multi-word terms, from a corpus, on Spark."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mwtsyn_spark.errors import InputError, JobError

if TYPE_CHECKING:
    from mwtsyn_spark.exports.export import export
    from mwtsyn_spark.exports.report import report
    from mwtsyn_spark.pipeline.grid import grid
    from mwtsyn_spark.pipeline.rollback import rollback
    from mwtsyn_spark.pipeline.run import run
    from mwtsyn_spark.pipeline.train import train
    from mwtsyn_spark.thesaurus.changes import diff
    from mwtsyn_spark.thesaurus.lookup import lookup

__all__ = [
    "InputError",
    "JobError",
    "diff",
    "export",
    "grid",
    "lookup",
    "report",
    "rollback",
    "run",
    "train",
]

_VERBS = {
    "run": "pipeline.run",
    "grid": "pipeline.grid",
    "train": "pipeline.train",
    "rollback": "pipeline.rollback",
    "diff": "thesaurus.changes",
    "lookup": "thesaurus.lookup",
    "report": "exports.report",
    "export": "exports.export",
}


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that `lookup` and Spark's workers do not import the whole package.
    if name not in _VERBS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_VERBS[name]}"), name)
