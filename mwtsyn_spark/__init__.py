"""Ranked synonyms of multi-word terms, from a corpus, on Spark."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mwtsyn_spark.io.errors import InputError, JobError

if TYPE_CHECKING:
    from mwtsyn_spark.commands.diff import diff
    from mwtsyn_spark.commands.export import export
    from mwtsyn_spark.commands.grid import grid
    from mwtsyn_spark.commands.lookup import lookup
    from mwtsyn_spark.commands.report import report
    from mwtsyn_spark.commands.rollback import rollback
    from mwtsyn_spark.commands.run import run
    from mwtsyn_spark.commands.train import train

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


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that `lookup` and Spark's workers do not import the whole package.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.commands.{name}"), name)
