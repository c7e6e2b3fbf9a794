"""What reading each file came to, and when that is no corpus to go on with."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from pydantic import BaseModel

from mwtsyn_spark.config import CorpusConfig
from mwtsyn_spark.corpus.documents import BAD, Reason
from mwtsyn_spark.errors import InputError

_NAMES = {
    "en": "English",
    "fr": "French",
    "de": "German",
    "es": "Spanish",
    "it": "Italian",
    "pt": "Portuguese",
    "nl": "Dutch",
}


class Report(BaseModel):
    file: str
    size: int
    digest: int = 0
    """Of all that was read, so that a file that was only touched changes nothing downstream."""
    documents: int = 0
    words: int = 0
    characters: dict[str, int] = {}
    """By language."""
    bad_records: int = 0
    unread: float = 0
    """The share of the file that reading never reached."""
    reason: Reason | None = None
    """Why reading stopped early."""
    problem: str | None = None
    """That reason or the first bad record's, in words."""

    @property
    def is_bad(self) -> bool:
        return self.reason in BAD or self.bad_records > 0

    @property
    def lost_bytes(self) -> float:
        if not self.is_bad:
            return 0
        good = self.documents / max(self.documents + self.bad_records, 1)
        return max(self.size, 1) * (1 - (1 - self.unread) * good)


def bad_share(reports: Collection[Report]) -> float:
    """Of the bytes, or of the files: nothing says how much a file that is cut short has lost."""
    texts = [report for report in reports if report.documents or report.is_bad]
    if not texts:
        return 0
    lost = sum(report.lost_bytes for report in texts) / sum(max(r.size, 1) for r in texts)
    return max(lost, (sum(report.reason in BAD for report in texts) - 1) / len(texts))


def totals(reports: Collection[Report]) -> dict[str, Any]:
    """For the manifest."""
    return {
        "files": len(reports),
        "documents": sum(report.documents for report in reports),
        "bad_share": round(bad_share(reports), 4),
        "bad_files": sum(report.is_bad for report in reports),
        "worst_files": {report.file: report.problem for report in _worst(reports)[:20]},
    }


def _worst(reports: Collection[Report]) -> list[Report]:
    return sorted((r for r in reports if r.is_bad), key=lambda report: -report.lost_bytes)


def check(reports: Collection[Report], lang: str, config: CorpusConfig) -> None:
    if (share := bad_share(reports)) > config.max_bad_share:
        raise InputError(
            f"{share:.0%} of the input is bad, and corpus.max_bad_share allows "
            f"{config.max_bad_share:.0%}: {_some(_worst(reports))}. Nothing was published."
        )
    sizes: Counter[str] = Counter()
    for report in reports:
        sizes.update(report.characters)
    if sizes and (share := 1 - sizes[lang] / sizes.total()) > config.max_foreign_share:
        code = max(sizes.keys() - {lang}, key=lambda code: sizes[code])
        advice = (
            f"Use --lang {code}" if code in ("en", "fr") else "Only English and French are read"
        )
        raise InputError(
            f"The corpus is in {_NAMES.get(code, f'another language ({code})')}: {share:.0%} of "
            f"its text is not {_NAMES[lang]}. {advice}. To keep just the {_NAMES[lang]} part, "
            "set corpus.max_foreign_share=1."
        )
    if (words := sum(report.words for report in reports)) < config.min_words:
        skipped = [report for report in reports if report.problem]
        raise InputError(
            f"The corpus is too small: {words} words of text, and at least {config.min_words} "
            f"are needed.{f' Skipped: {_some(skipped)}.' if skipped else ''}"
        )


def _some(reports: list[Report]) -> str:
    named = ", ".join(f"{report.file} ({report.problem})" for report in reports[:3])
    return named + f" and {len(reports) - 3:,} more files" * (len(reports) > 3)
