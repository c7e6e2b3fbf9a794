"""The file that a command was told to write."""

import os
from dataclasses import dataclass

from mwtsyn_spark import storage
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.thesaurus.decision_files import holds_decisions


@dataclass(frozen=True)
class Written:
    counts: dict[str, int]
    lines: list[str]

    def __str__(self) -> str:
        return "\n".join(self.lines)


def write(target: storage.Location, data: bytes) -> None:
    """All or nothing, and never over a person's decisions."""
    # Writing is a rename, which would replace a link, or a device like /dev/stdout.
    place = os.path.realpath(storage.absolute(target)) if storage.is_local(target) else target
    if os.path.exists(target) and not os.path.isfile(place):
        raise InputError(f"{target} is not a plain file. Give --to a file's name.")
    try:
        _check(target)
        storage.write(place, data)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error}") from None


def _check(target: storage.Location) -> None:
    try:
        present = storage.read(target)
    except FileNotFoundError:
        return
    if present.startswith(b"PAR1"):  # as stored decisions are
        raise InputError(f"{target} is a Parquet table, so it was left alone. Choose another name.")
    if holds_decisions(present):
        raise InputError(f"{target} holds decisions, so it was left alone. Choose another name.")
