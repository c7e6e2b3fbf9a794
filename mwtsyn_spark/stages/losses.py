"""Refusing, before any work, a run that would replace the thesaurus with a stump."""

from collections.abc import Iterable
from contextlib import suppress

from mwtsyn_spark.config import Config
from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.store.runs import DamagedTable, Run
from mwtsyn_spark.thesaurus.decisions import ACCEPTED, REJECTED, stored
from mwtsyn_spark.thesaurus.printing import count
from mwtsyn_spark.thesaurus.synonyms import Thesaurus
from mwtsyn_spark.thesaurus.wording import resolve

_EDITED_LIST = 1 / 3
"""The share of the confident pairs that may go when one list of queries follows another."""


def check_input(latest: Run | None, size: int, config: Config) -> float:
    """The share of the input's bytes that is lost."""
    limit = config.corpus.max_lost_share
    largest = _largest(list(latest.lineage())[::-1] if latest else [], limit)
    lost = _lost(size, largest)
    if largest and lost > limit:
        raise InputError(
            f"The input has lost {lost:.0%} of its bytes: it has {size:,}, and run {largest.id} "
            f"had {_size(largest):,}. Is all of it there? Nothing was published. "
            "If the loss is meant, add --set corpus.max_lost_share=1 for this one run."
        )
    return lost


def _largest(runs: Iterable[Run], limit: float) -> Run | None:
    """Since the last run that lost more than the limit, which someone must have allowed."""
    largest = None
    for run in filter(_is_measured, runs):
        lost = max(_lost(_size(run), largest), run.manifest["counts"].get("lost_share", 0))
        if not largest or lost > limit or _size(run) >= _size(largest):
            largest = run
    return largest


def _is_measured(run: Run) -> bool:
    """Release 0.1.0 only guessed the size of an input on the web."""
    on_the_web = any(map(locations.is_web, run.manifest["inputs"]["paths"]))
    return "lost_share" in run.manifest["counts"] or not on_the_web


def _size(run: Run) -> int:
    return int(run.manifest["counts"]["bytes"])


def _lost(size: int, largest: Run | None) -> float:
    return max(0, 1 - size / _size(largest)) if largest and _size(largest) else 0


def check_scope(
    latest: Run | None, asked: list[str] | None, listed: list[str], config: Config
) -> str | None:
    """Would these queries, methods or language drop confident pairs? Says so, if they may."""
    for run in latest.lineage() if latest else ():
        with suppress(DamagedTable):  # then the run before it is the best guess
            return _check_scope(run, asked, listed, config)
    return None


def _check_scope(
    run: Run, asked: list[str] | None, listed: list[str], config: Config
) -> str | None:
    had_list = "queries" in run.manifest["inputs"]
    most = config.ranking.max_queries
    may_go = 0.0
    if config.lang != run.lang:
        cause, queried = f"--lang {config.lang}", set[int]()
    elif "fusion" not in config.ranking.methods:
        cause, queried = "--methods without fusion", set()
    elif asked is not None:
        cause, queried = "--queries", set(resolve(run, {*asked, *listed}).values())
        may_go = _EDITED_LIST if had_list else 0
    elif not had_list and most < run.manifest["settings"]["ranking"]["max_queries"]:
        best = run.read("queries", ["query_id"])["query_id"][:most].to_pylist()
        cause, queried = f"ranking.max_queries={most}", {*best, *resolve(run, listed).values()}
    else:
        return None
    thesaurus = Thesaurus(run, stored(run.output, run))
    pairs = [p for p in thesaurus.confident if thesaurus.status(p) not in (ACCEPTED, REJECTED)]
    lost = [pair for pair in pairs if queried.isdisjoint(pair)]
    if not lost:
        return None
    some = "; ".join(" = ".join(thesaurus.names[term] for term in pair) for pair in lost[:3])
    loss = f"{len(lost):,} of the {count(len(pairs), 'confident pair')} of run {run.id} ({some})"
    if len(lost) > may_go * len(pairs) and not config.thesaurus.allow_loss:
        raise InputError(
            f"With {cause}, the thesaurus would lose {loss}. Nothing was published. Use another "
            "--output or, if the loss is meant, add --set thesaurus.allow_loss=true for this run."
        )
    return f"With {cause}, the thesaurus loses {loss}."
