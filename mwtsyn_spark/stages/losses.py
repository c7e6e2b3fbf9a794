"""Refusing, before any work, a run that would replace the thesaurus with a stump."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from mwtsyn_spark.config import Config
from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.store.runs import DamagedTable, Run
from mwtsyn_spark.thesaurus.decisions import stored
from mwtsyn_spark.thesaurus.synonyms import CONFIDENT, Thesaurus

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
    latest: Run | None, config: Config, listed: int, queried: Callable[[Run], Collection[int]]
) -> str | None:
    """Would this run's options drop confident pairs? Says so, if they may.

    `listed` is the length of its list of queries, or 0. `queried` gives all its queries' ids.
    """
    if not latest or not (causes := _narrowing(latest, config, listed)):
        return None
    loss = "confident pairs that cannot be counted, as its tables are damaged"
    share = 1 - listed / max(sum(latest.manifest["counts"]["queries"].values()), 1)
    for run in latest.lineage():  # if one is damaged, the one before it is the best guess
        with suppress(DamagedTable):
            thesaurus = Thesaurus(run, stored(run.output, run))
            pairs = [pair for pair in thesaurus.links if thesaurus.status(pair) == CONFIDENT]
            too_low = set(pairs) - thesaurus.confident_within(config.ranking.top).keys()
            ranks = "fusion" in config.ranking.methods and config.lang == run.lang
            asked = set(queried(run)) if ranks and pairs else set()
            causes = [cause for cause in causes if too_low or not cause.startswith("--top")]
            lost = [p for p in pairs if p in too_low or asked.isdisjoint(p)]
            if not causes or not lost:
                return None
            some = "; ".join(" = ".join(map(thesaurus.names.__getitem__, p)) for p in lost[:3])
            loss = f"{len(lost):,} of the {len(pairs):,} confident pairs of run {run.id} ({some})"
            share = len(lost) / len(pairs)
            break
    is_edit = (cause := causes[0]) == "--queries" and "queries" in latest.manifest["inputs"]
    if not config.thesaurus.allow_loss and not (is_edit and share <= _EDITED_LIST):
        raise InputError(
            f"With {cause}, the thesaurus would lose {loss}. Nothing was published. Use another "
            "--output or, if the loss is meant, add --set thesaurus.allow_loss=true for this run."
        )
    return f"With {cause}, the thesaurus loses {loss}." if share > 0 else None


def _narrowing(latest: Run, config: Config, listed: int) -> list[str]:
    """The options that might lose pairs, the gravest first."""
    before, now = latest.manifest["settings"]["ranking"], config.ranking
    causes = {
        f"--lang {config.lang}": config.lang != latest.lang,
        "--methods without fusion": "fusion" not in now.methods,
        f"--top {now.top}": now.top < before["top"],
        "--queries" if listed else "no --queries": listed or "queries" in latest.manifest["inputs"],
        f"ranking.max_queries={now.max_queries}": now.max_queries < before["max_queries"],
    }
    return [cause for cause, applies in causes.items() if applies and "fusion" in before["methods"]]
