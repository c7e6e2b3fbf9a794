"""The grid's cells, and their training: one Spark task and one stored table each."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from mwtsyn_spark.config import Config, EmbeddingsConfig
from mwtsyn_spark.embeddings import sampling, word2vec
from mwtsyn_spark.io.errors import InputError, JobError
from mwtsyn_spark.stages.corpus_stages import Stages
from mwtsyn_spark.store.tables import Table

MAX_CELLS = 10_000

# A cell is taken to hang once it has run this many times longer than expected.
_PATIENCE, _SHORTEST_TIMEOUT = 20, 600


class Cell(NamedTuple):
    model: str
    dimensions: int
    window: int
    seed: int

    def __str__(self) -> str:
        return f"{self.model}_d{self.dimensions}_w{self.window}_s{self.seed}"

    def settings(self, shared: EmbeddingsConfig) -> EmbeddingsConfig:
        own = {"dimensions": self.dimensions, "window": self.window, "seed": self.seed}
        return shared.model_copy(update=own)


def plan(models: Iterable[str], config: Config) -> list[Cell]:
    """Longest first, so that no core is left with a long cell at the end."""
    grid, shared = config.grid, config.embeddings
    cells: set[Cell] = set()
    for model in models:
        dimensions = (model.startswith("phrase") and grid.phrase_dimensions) or grid.dimensions
        windows = (model.endswith("cbow") and grid.cbow_windows) or grid.windows
        axes = product(
            dimensions or [shared.dimensions],
            windows or [shared.window],
            grid.seeds or [shared.seed],
        )
        for values in axes:
            cells.add(Cell(model, *values))
            if len(cells) > MAX_CELLS:
                raise InputError(f"The grid has over {MAX_CELLS:,} cells. Narrow it.")
    return sorted(cells, key=lambda cell: (-word2vec.cost(cell.model, cell.settings(shared)), cell))


def train(stages: Stages, cells: Sequence[Cell], meanwhile: Callable[[], Any]) -> dict[Cell, Table]:
    """Each cell's vectors. One cell's failure does not stop the others."""
    stages.sentences()
    # As many jobs at a time as there are cores, so that they start in order.
    work = [partial(_train_cell, stages, cell) for cell in cells]
    with stages.store.session.beside(work, stages.tasks) as started:
        meanwhile()
        futures = dict(zip(cells, started, strict=True))
        errors = {cell: future.exception() for cell, future in futures.items()}
    if failed := [f"\n  {cell}: {_cause(error)}" for cell, error in errors.items() if error]:
        raise JobError(
            f"{len(failed)} of {len(cells)} cells failed:{''.join(failed)}\nFinished cells are "
            "kept: the same command trains only the rest. grid.timeout sets a cell's time limit."
        )
    return {cell: future.result() for cell, future in futures.items()}


def _train_cell(stages: Stages, cell: Cell) -> Table:
    config = cell.settings(stages.training_config())
    tokens = stages.words() * sampling.epochs(stages.words(), config)
    expected = word2vec.cost(cell.model, config) * min(tokens, config.token_budget or tokens) / 1e6
    timeout = stages.config.grid.timeout or max(_SHORTEST_TIMEOUT, round(_PATIENCE * expected))
    vectors = stages.train(f"cell_{cell}", cell.model, config, timeout)
    if not vectors.facts["rows"]:
        raise JobError(f"under two of its tokens occur {config.min_count} times in a context")
    return vectors


def _cause(error: BaseException) -> str:
    """The last line of a Python traceback, or the first that tells why of a Java one."""
    lines = [line for line in str(error).splitlines() if line.strip()] or [repr(error)]
    java = [line for line in lines if line.startswith(": ")]
    cause = java[0].rpartition("Exception: ")[2].partition(". ")[0] if java else lines[-1]
    return cause.strip(": ")
