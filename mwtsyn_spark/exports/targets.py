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
        return storage.public("\n".join(self.lines))


def write(target: storage.Location, data: bytes) -> None:
    """All or nothing, and never over a person's decisions."""
    check(target)
    try:
        storage.write(_place(target), data)
    except OSError as error:
        raise _unwritable(target, error) from None


def check(target: storage.Location) -> None:
    """Refuses a file that must not be replaced."""
    name = storage.public(str(target))
    if os.path.exists(target) and not os.path.isfile(_place(target)):
        raise InputError(f"{name} is not a plain file. Give --to a file's name.")
    try:
        present = storage.read(target)
    except FileNotFoundError:
        return
    except OSError as error:
        raise _unwritable(target, error) from None
    if present.startswith(b"PAR1"):  # as stored decisions are
        raise InputError(f"{name} is a Parquet table, so it was left alone. Choose another name.")
    if holds_decisions(present):
        raise InputError(f"{name} holds decisions, so it was left alone. Choose another name.")


def _place(target: storage.Location) -> storage.Location:
    # Writing is a rename, which would replace a link, or a device like /dev/stdout.
    return os.path.realpath(storage.absolute(target)) if storage.is_local(target) else target


def _unwritable(target: storage.Location, error: OSError) -> InputError:
    return InputError(storage.public(f"Cannot write {target}: {error}"))
