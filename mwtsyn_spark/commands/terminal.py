"""Where a command's messages leave the program."""

import io
import os
import sys
from contextlib import suppress
from typing import Any, TextIO

from mwtsyn_spark.io.masking import public


def show(result: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a locale without accents must not lose the run
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        print(result, flush=True)
    except OSError as error:
        _abandon(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise
        print("mwtsyn: done, but the pipe closed before all was printed.", file=sys.stderr)


class Masked:
    """For standard error, whoever writes to it: argparse, Spark or a traceback."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        try:
            self._stream.write(public(text))
            self._stream.flush()
        except BrokenPipeError:  # the job goes on, though nobody reads its progress
            _abandon(self._stream)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _abandon(stream: TextIO) -> None:
    """Or Python would try to flush it again as it exits, and print a traceback."""
    with suppress(OSError), open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
