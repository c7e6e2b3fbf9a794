"""What decisions files change in the decisions that stand."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.decision_files import DecisionFile, refusal
from mwtsyn_spark.thesaurus.decisions import UNDECIDED, Decision, Pair, pair, spellings, standing
from mwtsyn_spark.thesaurus.wording import resolve


@dataclass(frozen=True)
class Update:
    news: list[Decision] = field(default_factory=list)
    reversals: list[Decision] = field(default_factory=list)
    """Those of `news` that overturn a decision."""
    outdated: list[Decision] = field(default_factory=list)
    """Left out, because a later decision says otherwise."""
    to_store: list[Decision] = field(default_factory=list)
    """The news, and outdated rows that go by their file's time: a copy must not renew them."""


def update(kept: list[Decision], files: Sequence[DecisionFile], lang: str) -> Update:
    result = Update()
    for file in files:
        _add(file.decisions, kept + result.to_store, lang, result)
    return result


def _add(given: list[Decision], kept: list[Decision], lang: str, result: Update) -> None:
    before = standing(kept, lang)
    # Any decision ever stored may have come from an undated row, so each counts with no time too.
    seen = {
        (decision.key(lang), decision.decision, time)
        for decision in kept
        for time in (None, decision.written or decision.decided)
    }
    for key, row in standing(given, lang).items():
        earlier = before.get(key)
        was_seen = (key, row.decision, row.written) in seen
        if earlier and earlier.decision == row.decision:
            # Said again, it outranks what was said in between. A file's time moves with any copy.
            if not was_seen and row.written == row.decided and row.decided > earlier.decided:
                result.news.append(row)
                result.to_store.append(row)
            elif not was_seen and row.written != row.decided:  # dated in the future
                result.to_store.append(replace(earlier, written=row.written))
            continue
        is_informed = earlier and row.status_since and row.status_since >= earlier.decided
        if earlier and not is_informed and (was_seen or earlier.decided > row.decided):
            result.outdated.append(row)
            if not was_seen and row.written != row.decided:
                result.to_store.append(row)
            continue
        if earlier and earlier.decided >= row.decided:  # as in a download that was then edited
            later = earlier.decided + timedelta(microseconds=1)
            row = replace(row, decided=max(later, datetime.now(UTC)))
        result.news.append(row)
        result.to_store.append(row)
        if earlier and earlier.decision != UNDECIDED:
            result.reversals.append(row)


def check_statuses(
    kept: list[Decision], files: Sequence[DecisionFile], lang: str, run: Run | None
) -> None:
    """Exports write `accepted` and `rejected` under `status`, so only history tells a typed one."""
    shown = [row for file in files for row in file.statuses.values()]
    known = kept + [decision for file in files for decision in file.decisions] if shown else []
    # A sheet spells a term as the corpus does, which may not be as its decision did.
    ids = resolve(run, spellings(shown + known)) if run and shown else {}

    def claims(row: Decision) -> set[tuple[Pair, str]]:
        resolved = [pair(ids[row.term], ids[row.candidate])] if ids else []
        return {(key, row.decision) for key in (row.key(lang), *resolved)}

    made = {claim for decision in known for claim in claims(decision)}
    for file in files:
        if faults := [
            f"{place}: no stored decision has {row.decision} {row.term!r} and {row.candidate!r}, "
            "and `status` is not read. Write it in the `decision` column, or add the file that "
            "the sheet was exported with as another --decisions."
            for place, row in file.statuses.items()
            if made.isdisjoint(claims(row))
        ]:
            raise refusal(file.name, faults)
