"""What reading each file came to, and when that is no corpus to go on with."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from pydantic import BaseModel

from mwtsyn_spark.config import CorpusConfig
from mwtsyn_spark.corpus.documents import BAD, Reason
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.languages.language import codes, language

_OTHER_LANGUAGES = {
    "de": "German",
    "es": "Spanish",
    "it": "Italian",
    "pt": "Portuguese",
    "nl": "Dutch",
}


class Outcome(BaseModel):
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


def bad_share(outcomes: Collection[Outcome]) -> float:
    """Of the bytes, or of the files: nothing says how much a file that is cut short has lost."""
    texts = [outcome for outcome in outcomes if outcome.documents or outcome.is_bad]
    if not texts:
        return 0
    lost = sum(outcome.lost_bytes for outcome in texts) / sum(max(r.size, 1) for r in texts)
    return max(lost, (sum(outcome.reason in BAD for outcome in texts) - 1) / len(texts))


def totals(outcomes: Collection[Outcome]) -> dict[str, Any]:
    """For the manifest."""
    return {
        "files": len(outcomes),
        "documents": sum(outcome.documents for outcome in outcomes),
        "bad_share": round(bad_share(outcomes), 4),
        "bad_files": sum(outcome.is_bad for outcome in outcomes),
        "worst_files": {outcome.file: outcome.problem for outcome in _worst(outcomes)[:20]},
    }


def _worst(outcomes: Collection[Outcome]) -> list[Outcome]:
    return sorted((r for r in outcomes if r.is_bad), key=lambda outcome: -outcome.lost_bytes)


def check(outcomes: Collection[Outcome], lang: str, config: CorpusConfig) -> None:
    if (share := bad_share(outcomes)) > config.max_bad_share:
        raise InputError(
            f"{share:.0%} of the input is bad, and corpus.max_bad_share allows "
            f"{config.max_bad_share:.0%}: {_some(_worst(outcomes))}. Nothing was published."
        )
    sizes: Counter[str] = Counter()
    for outcome in outcomes:
        sizes.update(outcome.characters)
    if sizes and (share := 1 - sizes[lang] / sizes.total()) > config.max_foreign_share:
        code = max(sizes.keys() - {lang}, key=lambda code: sizes[code])
        advice = f"Use --lang {code}" if code in codes() else f"--lang takes {', '.join(codes())}"
        raise InputError(
            f"The corpus is in {_name(code)}: {share:.0%} of "
            f"its text is not {_name(lang)}. {advice}. To keep just the {_name(lang)} part, "
            "set corpus.max_foreign_share=1."
        )
    if (words := sum(outcome.words for outcome in outcomes)) < config.min_words:
        skipped = [outcome for outcome in outcomes if outcome.problem]
        raise InputError(
            f"The corpus is too small: {words} words of text, and at least {config.min_words} "
            f"are needed.{f' Skipped: {_some(skipped)}.' if skipped else ''}"
        )


def _name(code: str) -> str:
    other = _OTHER_LANGUAGES.get(code, f"another language ({code})")
    return language(code).name if code in codes() else other


def _some(outcomes: list[Outcome]) -> str:
    named = ", ".join(f"{outcome.file} ({outcome.problem})" for outcome in outcomes[:3])
    return f"{named} and {len(outcomes) - 3:,} more files" if len(outcomes) > 3 else named
