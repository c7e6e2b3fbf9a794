"""The file that a command was told to write."""

import os
from contextlib import suppress
from dataclasses import dataclass, field

from mwtsyn_spark.exports.unsealed import is_as_released
from mwtsyn_spark.io import locations, seals
from mwtsyn_spark.io.errors import InputError, cannot
from mwtsyn_spark.io.locations import Location
from mwtsyn_spark.io.masking import public
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.decision_files import holds_decisions


@dataclass(frozen=True)
class Exported:
    data: bytes = field(repr=False)
    """With `seals.PLACE` near its start, by which we will know the file for ours."""
    counts: dict[str, int]
    lines: list[str]
    """What the command says."""

    def __str__(self) -> str:
        return public("\n".join(self.lines))


def write(target: Location, file: Exported, force: bool, run: Run | None = None) -> Exported:
    """All or nothing, and sealed. `run` is the one that the file comes from."""
    doubtful, backup = check(target, force, run), f"{target}.0.1.0.bak"
    # Writing is a rename, which would replace a link.
    place = os.path.realpath(locations.absolute(target)) if locations.is_local(target) else target
    with cannot(f"write {target}"):
        if doubtful:
            locations.write(backup, doubtful, like=place)
            file.lines.append(f"The file before may have been edited, so it is kept as {backup}.")
        locations.write(place, seals.sealed(file.data))
    return file


def check(target: Location, force: bool, run: Run | None = None) -> bytes | None:
    """Refuses to replace anyone's work. Not even `force` replaces decisions.

    Gives the file's content if it looks like ours, though a small edit would not show.
    """
    if locations.is_web(str(target)) or (os.path.exists(target) and not os.path.isfile(target)):
        raise InputError(f"{target} is not a plain file. Give --to a file's name.")
    present = b""
    with cannot(f"write {target}"), suppress(FileNotFoundError):
        present = locations.read(target)
    if not present or seals.is_intact(present):
        return None
    if present.startswith(b"PAR1"):  # as stored decisions are
        raise InputError(f"{target} is a Parquet table, so it was left alone. Choose another name.")
    if holds_decisions(present):
        raise InputError(f"{target} holds decisions, so it was left alone. Choose another name.")
    if not force and (seals.SEAL.search(present) or not is_as_released(present, run)):
        raise InputError(
            f"{target} was not written by mwtsyn, or has been edited since, so it was left alone. "
            "Choose another name, or add --force to replace it."
        )
    return None if force or present.startswith(b"<!doctype") else present  # nobody edits a report
