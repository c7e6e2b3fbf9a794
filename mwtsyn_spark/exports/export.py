"""`mwtsyn export`: a run's synonyms, for a search engine, a termbase or a spreadsheet."""

import math
from collections import Counter
from collections.abc import Sequence

from mwtsyn_spark.errors import InputError
from mwtsyn_spark.exports import search, spreadsheets, targets
from mwtsyn_spark.exports.skos import skos
from mwtsyn_spark.exports.suggestions import choose_method, with_decisions
from mwtsyn_spark.exports.targets import Written
from mwtsyn_spark.exports.tbx import tbx
from mwtsyn_spark.outputs import Run
from mwtsyn_spark.storage import Location
from mwtsyn_spark.thesaurus.concept_ids import Register
from mwtsyn_spark.thesaurus.decisions import ACCEPTED, REJECTED
from mwtsyn_spark.thesaurus.printing import count
from mwtsyn_spark.thesaurus.thesaurus import CONFIDENT, SUGGESTED, Thesaurus

_RULES = {"solr": search.solr, "elasticsearch": search.elasticsearch}
_SHEETS = {"csv": spreadsheets.to_csv, "xlsx": spreadsheets.to_xlsx}
FORMATS = (*_RULES, "skos", "tbx", *_SHEETS)
_TOP = 5


def export(
    output: Location,
    format: str,
    to: Location,
    *,
    run: str | None = None,
    decisions: Location | Sequence[Location] | None = None,
    min_confidence: float | None = None,
    accepted_only: bool = False,
    top: int | None = None,
    method: str | None = None,
    base_iri: str | None = None,
    force: bool = False,
) -> Written:
    """Write a run under `output`. The arguments are those of `mwtsyn export`."""
    if format not in FORMATS:
        raise InputError(f"Unknown format {format!r}. The formats are: {', '.join(FORMATS)}.")
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise InputError(f"--min-confidence must be from 0 to 1, not {min_confidence:g}.")
    if format not in _SHEETS and (top is not None or method):
        raise InputError("--top and --method apply to csv and xlsx only. Try --min-confidence.")
    if base_iri and format != "skos":
        raise InputError("--base-iri applies to skos only.")
    opened = Run.open(output, run or "latest").checked()
    known, notices = with_decisions(opened, decisions)
    thesaurus = Thesaurus(opened, known, math.inf if accepted_only else min_confidence)
    if format in _SHEETS:
        top = _TOP if top is None else top
        rows = spreadsheets.pairs(thesaurus, choose_method(opened, method), top, accepted_only)
        data, written = _SHEETS[format](rows), _describe_sheet(rows, opened, top, accepted_only, to)
    else:
        data, written = _concepts(thesaurus, format, base_iri, to)
    targets.write(to, data, force, opened)
    return Written(written.counts, written.lines + notices)


def _concepts(
    thesaurus: Thesaurus, format: str, base_iri: str | None, to: Location
) -> tuple[bytes, Written]:
    run = thesaurus.run
    concepts = thesaurus.concepts(Register(run.output, run))
    left_out: Counter[str] = Counter()
    if format in _RULES:
        rules = search.rules(concepts, run.lang)
        data, unit, total, left_out = (
            _RULES[format](rules),
            "rule",
            len(rules.by_id),
            rules.left_out,
        )
    else:
        data = skos(concepts, run.lang, base_iri) if format == "skos" else tbx(concepts, run.lang)
        unit, total = "concept", len(concepts)
    pairs = Counter(map(thesaurus.status, thesaurus.links.keys() | thesaurus.decisions.keys()))
    lines = [
        f"Wrote {count(total, unit)} to {to}, from {pairs[ACCEPTED]:,} accepted and "
        f"{count(pairs[CONFIDENT], 'confident pair')} ({pairs[REJECTED]:,} rejected).",
        *(f"Left out {reason}: {number:,}." for reason, number in left_out.items()),
        _how_to_get_more(thesaurus),
    ]
    counts = {status: pairs[status] for status in (ACCEPTED, CONFIDENT, REJECTED)}
    return data, Written({f"{unit}s": total, **counts}, lines)


def _how_to_get_more(thesaurus: Thesaurus) -> str:
    run, threshold = thesaurus.run, thesaurus.min_confidence
    review = "accept pairs in `mwtsyn report` and pass --decisions FILE"
    if "fusion" not in run.manifest["settings"]["ranking"]["methods"]:
        return (
            "Only `fusion` gives a confidence and this run did not use it, so only accepted pairs "
            f"are written. For more, {review}, or run with --methods fusion."
        )
    if threshold > 1:
        return f"For more, {review}, or leave out --accepted-only."
    lower = max(0, round(threshold - 0.2, 2))
    more = len(Thesaurus(run, thesaurus.decisions.values(), lower).links) - len(thesaurus.links)
    widen = f", or add {count(more, 'less sure pair')} with --min-confidence {lower:g}"
    return f"Confident means {threshold:g} or more. For more, {review}{widen * (more > 0)}."


def _describe_sheet(
    rows: list[spreadsheets.Row], run: Run, top: int, accepted_only: bool, to: Location
) -> Written:
    statuses = Counter(row["status"] for row in rows)
    counts = {status: statuses[status] for status in (ACCEPTED, REJECTED, CONFIDENT, SUGGESTED)}
    tally = ", ".join(f"{number:,} {status}" for status, number in counts.items())
    lines = [
        f"Wrote {count(len(rows), 'pair')} to {to}: {tally}.",
        "Write accept or reject in the `decision` column, then pass the file as --decisions.",
    ]
    if top < (kept := run.manifest["settings"]["ranking"]["top"]) and not accepted_only:
        lines.append(f"Suggestions stop at rank {top}. For all of them: --top {kept}.")
    return Written({"pairs": len(rows), **counts}, lines)
