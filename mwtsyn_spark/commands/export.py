"""`mwtsyn export`: a run's synonyms, for a search engine, a termbase or a spreadsheet."""

import math
from importlib import import_module
from types import ModuleType

from mwtsyn_spark.exports import formats, targets
from mwtsyn_spark.exports.exporter import Request
from mwtsyn_spark.exports.formats import FORMATS
from mwtsyn_spark.exports.suggestions import with_decisions
from mwtsyn_spark.exports.targets import Exported
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.locations import Location, Locations
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.synonyms import Thesaurus


def export(
    output: Location,
    format: str,
    to: Location,
    *,
    run: str | None = None,
    decisions: Locations | None = None,
    min_confidence: float | None = None,
    accepted_only: bool = False,
    top: int | None = None,
    method: str | None = None,
    base_iri: str | None = None,
    force: bool = False,
) -> Exported:
    """Write a run under `output`. The arguments are those of `mwtsyn export`."""
    if format not in FORMATS:
        raise InputError(f"Unknown format {format!r}. The formats are: {', '.join(FORMATS)}.")
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise InputError(f"--min-confidence must be from 0 to 1, not {min_confidence:g}.")
    for option, value in {"top": top, "method": method, "base_iri": base_iri}.items():
        if value is not None and not _takes(format, option):
            takers = " and ".join(name for name in FORMATS if _takes(name, option))
            raise InputError(f"--{option.replace('_', '-')} applies to {takers} only.")
    opened = Run.open(output, run or "latest").checked()
    known, notices = with_decisions(opened, decisions)
    thesaurus = Thesaurus(opened, known, math.inf if accepted_only else min_confidence)
    request = Request(thesaurus, str(to), accepted_only, top, method, base_iri)
    exported = _exporter(format).write(request)
    exported.lines.extend(notices)
    return targets.write(to, exported, force, opened)


def _exporter(format: str) -> ModuleType:
    return import_module(f"{formats.__name__}.{FORMATS[format]}")


def _takes(format: str, option: str) -> bool:
    return option in getattr(_exporter(format), "OPTIONS", ())
