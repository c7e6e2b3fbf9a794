"""`mwtsyn report`: the page on which to review a run."""

from mwtsyn_spark.exports import targets
from mwtsyn_spark.exports.suggestions import choose_method, with_decisions
from mwtsyn_spark.exports.targets import Exported
from mwtsyn_spark.io.locations import Location, Locations
from mwtsyn_spark.review.bundle import bundle
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.printing import count
from mwtsyn_spark.thesaurus.synonyms import Thesaurus


def report(
    output: Location,
    to: Location,
    *,
    run: str | None = None,
    decisions: Locations | None = None,
    method: str | None = None,
    force: bool = False,
) -> Exported:
    """Write the report of a run under `output`, as `mwtsyn report` does."""
    opened = Run.open(output, run or "latest").checked()
    method = choose_method(opened, method)
    known, notices = with_decisions(opened, decisions)
    page, counts = bundle(Thesaurus(opened, known), method)
    lines = [
        f"Wrote {to} ({len(page) / 1e6:.1f} MB): {count(counts['terms'], 'term')}, "
        f"{count(counts['pairs'], 'pair')}. Open it in a browser."
    ]
    if method != "fusion":
        lines.append(f"{method} gives no confidence, so only the pairs you accept are exported.")
    return targets.write(to, Exported(page, counts, lines + notices), force)
