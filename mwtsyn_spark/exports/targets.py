"""The file that a command was told to write."""

import os
from dataclasses import dataclass

from mwtsyn_spark.exports import seals
from mwtsyn_spark.exports.unsealed import is_as_released
from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.masking import public
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.decision_files import holds_decisions


@dataclass(frozen=True)
class Written:
    counts: dict[str, int]
    lines: list[str]

    def __str__(self) -> str:
        return public("\n".join(self.lines))


def write(
    target: locations.Location, data: bytes, force: bool, run: Run | None = None
) -> list[str]:
    """All or nothing, and sealed. `run` is the one that the data comes from. Gives any notice."""
    doubtful = check(target, force, run)
    try:
        if doubtful:
            locations.write(f"{target}.0.1.0.bak", doubtful, like=_place(target))
        locations.write(_place(target), seals.sealed(data))
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error}") from None
    kept = f"The file before had no checksum. In case it was edited, it is now {target}.0.1.0.bak."
    return [kept] if doubtful else []


def check(target: locations.Location, force: bool, run: Run | None = None) -> bytes | None:
    """Refuses to replace anyone's work. Not even `force` replaces decisions.

    Gives the file's content if it looks like ours, though a small edit would not show.
    """
    if locations.is_web(str(target)) or (os.path.exists(target) and not os.path.isfile(target)):
        raise InputError(f"{target} is not a plain file. Give --to a file's name.")
    try:
        present = locations.read(target)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error}") from None
    if not present or seals.is_intact(present):
        return None
    if present.startswith(b"PAR1"):  # as stored decisions are
        raise InputError(f"{target} is a Parquet table, so it was left alone. Choose another name.")
    if holds_decisions(present):
        raise InputError(f"{target} holds decisions, so it was left alone. Choose another name.")
    if not force and (seals.has_seal(present) or not is_as_released(present, run)):
        raise InputError(
            f"{target} was not written by mwtsyn, or has been edited since, so it was left alone. "
            "Choose another name, or add --force to replace it."
        )
    return None if force or present.startswith(b"<!doctype") else present  # nobody edits a report


def _place(target: locations.Location) -> locations.Location:
    # Writing is a rename, which would replace a link, or a device like /dev/stdout.
    return os.path.realpath(locations.absolute(target)) if locations.is_local(target) else target
