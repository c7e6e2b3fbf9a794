"""The errors that users are expected to meet. Their messages never hold a login or a signature."""

from collections.abc import Iterator
from contextlib import contextmanager

from mwtsyn_spark.io.masking import public


class _Explained(Exception):
    def __init__(self, message: str) -> None:
        super().__init__(public(message))


class JobError(_Explained, RuntimeError):
    """Part of a job failed, and the message says which. The command exits with 1."""


class InputError(_Explained):
    """Bad arguments, configuration or input. The command prints the message and exits with 2."""


@contextmanager
def cannot(action: str, also: type[Exception] = OSError) -> Iterator[None]:
    """An OSError in the block, or an `also`, is the user's to mend: "Cannot ACTION: why"."""
    try:
        yield
    except (OSError, also) as error:
        raise InputError(f"Cannot {action}: {error}") from None
