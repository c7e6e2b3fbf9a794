"""What a command says about the decisions that it used."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.decision_files import DecisionFile
from mwtsyn_spark.thesaurus.decisions import ACCEPTED, REJECTED, Decision, spellings
from mwtsyn_spark.thesaurus.printing import count
from mwtsyn_spark.thesaurus.updates import Update
from mwtsyn_spark.thesaurus.wording import frequencies, resolve

_SHOWN = 3


def tally(decisions: Iterable[Decision]) -> dict[str, int]:
    counts = Counter(decision.decision for decision in decisions)
    return {verdict: counts[verdict] for verdict in (ACCEPTED, REJECTED)}


def describe_update(files: Sequence[DecisionFile], update: Update, run: Run) -> list[str]:
    lines = [
        f"{file.name} is empty: no row has anything in its `decision` column."
        for file in files
        if not file.decisions
    ]
    if given := sum(len(file.decisions) for file in files):
        holds = "file holds" if len(files) == 1 else "files hold"
        lines.append(f"The decisions {holds} {count(given, 'decision')}, {len(update.news):,} new.")
    ids = resolve(run, spellings(update.news))
    held = frequencies(run, ids.values())
    notable = {
        "Changed from an earlier decision": list(map(_pair, update.reversals)),
        "Left out, because a later decision differs": list(map(_pair, update.outdated)),
        "No effect, as both are spellings of one term": [
            _pair(d)
            for d in update.news
            if d.decision == REJECTED and ids[d.term] == ids[d.candidate]
        ],
        # A typing slip shows here, and so does a term that a spreadsheet took for a date.
        "Kept, though not in the corpus": sorted(t for t, key in ids.items() if key not in held),
    }
    lines += [
        f"{label} ({len(items):,}): {'; '.join(items[:_SHOWN])}{'; ...' if items[_SHOWN:] else ''}"
        for label, items in notable.items()
        if items
    ]
    if update.outdated:
        now = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=1)
        lines.append(
            "To change your mind back, decide again in a new report or a newly exported sheet, or "
            f"give the row the present time in a `decided` column: {now:%Y-%m-%dT%H:%M:%SZ}"
        )
    return lines


def _pair(decision: Decision) -> str:
    return f"{decision.term} / {decision.candidate} {decision.decision}"
