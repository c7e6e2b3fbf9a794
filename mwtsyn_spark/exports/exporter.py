"""What an exporter is given, and what it gives back. formats/ has the exporters."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from mwtsyn_spark.exports.targets import Exported
from mwtsyn_spark.thesaurus.concept_ids import Register
from mwtsyn_spark.thesaurus.decisions import ACCEPTED, REJECTED
from mwtsyn_spark.thesaurus.printing import count
from mwtsyn_spark.thesaurus.synonyms import CONFIDENT, Concept, Thesaurus


@dataclass
class Request:
    thesaurus: Thesaurus
    to: str
    accepted_only: bool
    # The options that only some formats take. Each lists its own in OPTIONS.
    top: int | None
    method: str | None
    base_iri: str | None

    @property
    def lang(self) -> str:
        return self.thesaurus.run.lang

    @cached_property
    def concepts(self) -> list[Concept]:
        run = self.thesaurus.run
        return self.thesaurus.concepts(Register(run.output, run))

    def of_concepts(
        self, data: bytes, total: int, unit: str = "concept", left_out: Counter[str] | None = None
    ) -> Exported:
        """The result of a format that writes an entry for each concept."""
        thesaurus = self.thesaurus
        pairs = Counter(map(thesaurus.status, thesaurus.links.keys() | thesaurus.decisions.keys()))
        lines = [
            f"Wrote {count(total, unit)} to {self.to}, from {pairs[ACCEPTED]:,} accepted and "
            f"{count(pairs[CONFIDENT], 'confident pair')} ({pairs[REJECTED]:,} rejected).",
            *(f"Left out {reason}: {number:,}." for reason, number in (left_out or {}).items()),
            _how_to_get_more(thesaurus),
        ]
        counts = {status: pairs[status] for status in (ACCEPTED, CONFIDENT, REJECTED)}
        return Exported(data, {f"{unit}s": total, **counts}, lines)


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
    return f"Confident means {threshold:g} or more. For more, {review}{widen if more else ''}."
