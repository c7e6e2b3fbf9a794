"""What a feature is, and what it is computed from."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.fusion.knowledge import Described, Space
from mwtsyn_spark.fusion.retrieval import Shortlist

Evidence = dict[str, Array]
"""By feature, a number for each pair. NaN where it does not apply."""
Result = TypeVar("Result")


class Feature(NamedTuple):
    name: str
    """Model files refer to it. If what it measures changes, so must its name."""
    description: str
    compute: Callable[["Pairs"], Array]
    needs_encoder: bool = False


class Pairs:
    """The shortlists of a block of queries. `pairs[name]` gives the values of another feature."""

    def __init__(
        self, space: Space, queries: Described, shortlist: Shortlist, known: Mapping[str, Feature]
    ) -> None:
        self.space, self.queries, self.shortlist = space, queries, shortlist
        self.query, self.slot = shortlist.query, shortlist.slot
        """Per pair: its query's place in `queries`, and its candidate's in `space.pool`."""
        self.query_row, self.candidate_row = queries.row[self.query], space.pool.row[self.slot]
        """Their rows in the term index. A query that is no term of the corpus has -1."""
        self._known = known
        self._results: dict[Any, Any] = {}

    def __getitem__(self, name: str) -> Array:
        return self.once(self._known[name].compute)

    def once(self, step: Callable[..., Result], *arguments: Any) -> Result:
        """`step(self, *arguments)`, remembered for the other features that need it."""
        if (key := (step, *arguments)) not in self._results:
            self._results[key] = step(self, *arguments)
        result: Result = self._results[key]
        return result
