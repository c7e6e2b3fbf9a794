"""What a command says about the decisions that it used."""

from collections import Counter
from collections.abc import Iterable

from mwtsyn_spark.outputs import Run
from mwtsyn_spark.thesaurus.decisions import ACCEPTED, REJECTED, Decision, Update, spellings
from mwtsyn_spark.thesaurus.printing import count
from mwtsyn_spark.thesaurus.terms import frequencies, resolve

_SHOWN = 3


def tally(decisions: Iterable[Decision]) -> dict[str, int]:
    counts = Counter(decision.decision for decision in decisions)
    return {verdict: counts[verdict] for verdict in (ACCEPTED, REJECTED)}


def describe_update(given: list[Decision], update: Update, run: Run) -> list[str]:
    if not given:
        return [
            "The decisions file is empty: no row has anything in its `decision` column.",
            "The `status` column is not read.",
        ]
    lines = [f"The decisions file holds {count(len(given), 'decision')}, {len(update.news):,} new."]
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
    return lines + [
        f"{label} ({len(items):,}): {'; '.join(items[:_SHOWN])}{'; ...' * (len(items) > _SHOWN)}"
        for label, items in notable.items()
        if items
    ]


def _pair(decision: Decision) -> str:
    return f"{decision.term} / {decision.candidate} {decision.decision}"
