"""What the job is doing: live on a terminal, plain lines anywhere else."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress as Spinners
from rich.progress import SpinnerColumn, TextColumn, TimeElapsedColumn

from mwtsyn_spark.io.masking import public


class Progress:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._console = Console(
            stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True
        )
        columns = SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
        self._spinners = Spinners(*columns, console=self._console, transient=True)

    def __enter__(self) -> "Progress":
        if self._console.is_terminal:
            self._spinners.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._spinners.stop()

    def timings(self, started: float) -> dict[str, float]:
        return self.seconds | {"total": round(time.monotonic() - started, 2)}

    def say(self, message: str) -> None:
        self._console.print(public(message))

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        if not self._console.is_terminal:
            self.say(f"{name}: started")
        task, start = self._spinners.add_task(name, total=None), time.monotonic()
        try:
            yield
        finally:
            self._spinners.remove_task(task)
        self.seconds[name] = round(self.seconds.get(name, 0) + time.monotonic() - start, 2)
        self.say(f"{name}: done in {time.monotonic() - start:.1f} s")
