"""LightGBM's trees, applied to many rows at once.

LightGBM walks each row down each tree, and the processor guesses half of those branches wrong.
Here a set of rows is a string of bits, so one AND sends 64 rows through a split.
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit, softmax

from mwtsyn_spark.arrays import Array

_TOGETHER = 64
"""Trees whose sets of rows fit in the processor's cache."""
_ZERO = np.float32(1e-35)
_DEFAULT_LEFT, _NAN_IS_MISSING = 2, 8


class Forest:
    def __init__(self, text: str) -> None:
        """From LightGBM's text format, with numerical splits only."""
        header, *trees = map(_fields, text[: text.index("end of trees")].split("\nTree="))
        self._objective, self._classes = header["objective"][0], int(header["num_class"][0])
        self._values = [np.array(tree["leaf_value"], float) for tree in trees]
        self._nodes = nodes = max(map(len, self._values)) - 1

        def table(name: str, padding: int) -> Array:
            return np.array([t[name] + [padding] * (nodes - len(t[name])) for t in trees], float)

        # Inner nodes come first, then leaves, then a place where padding does no harm.
        self._left, self._right = (
            np.where(child < 0, nodes - 1 - child, child).astype(np.intp)
            for child in (table(side, 2 * nodes + 1) for side in ("left_child", "right_child"))
        )
        threshold, kind = table("threshold", 0), table("decision_type", 0).astype(int)
        nan_left = np.where(kind & _NAN_IS_MISSING, (kind & _DEFAULT_LEFT) > 0, threshold >= 0)
        splits = np.stack([table("split_feature", 0), _rounded_down(threshold), nan_left], axis=2)
        tests, test_of = np.unique(splits.reshape(-1, 3), axis=0, return_inverse=True)
        self._test_of = test_of.reshape(threshold.shape)
        self._tests = [
            (header["feature_names"][int(feature)], some[:, 1:2].astype(np.float32), some[:, 2] > 0)
            for feature in np.unique(tests[:, 0])
            for some in [tests[tests[:, 0] == feature]]
        ]

    def __call__(self, columns: Mapping[str, Array]) -> Array:
        """What LightGBM's `predict` gives for these float32 columns."""
        rows = len(next(iter(columns.values())))
        goes_right = self._go_right(columns, rows)
        sums = np.zeros((self._classes, rows))
        for first in range(0, len(self._values), _TOGETHER):
            leaves = self._leaves(slice(first, first + _TOGETHER), goes_right, rows)
            for tree, leaf in enumerate(leaves, first):
                sums[tree % self._classes] += self._values[tree].take(leaf, mode="wrap")
        if self._objective == "multiclass":
            return np.asarray(softmax(sums.T, axis=1))
        return np.asarray(expit(sums[0]) if self._objective == "binary" else sums[0])

    def _go_right(self, columns: Mapping[str, Array], rows: int) -> Array:
        """Per distinct test, the rows that it sends right."""
        sets = [np.empty((0, -(-rows // 8)), np.uint8)]
        for name, thresholds, nan_left in self._tests:
            above = np.packbits(columns[name] > thresholds, axis=1)
            above[~nan_left] |= np.packbits(np.isnan(columns[name]))
            sets.append(above)
        return np.concatenate(sets)

    def _leaves(self, trees: slice, goes_right: Array, rows: int) -> Array:
        """Tree by row: the number of the leaf reached."""
        left, right, test = self._left[trees], self._right[trees], self._test_of[trees]
        each, nodes = np.arange(len(test)), self._nodes
        reached = np.zeros((2 * nodes + 2, len(test), goes_right.shape[1]), np.uint8)
        reached[0] = 255
        for node in range(nodes):  # a node's number is above its parent's
            turned = reached[node] & goes_right[test[:, node]]
            reached[right[:, node], each] = turned
            reached[left[:, node], each] = reached[node] ^ turned
        # A row's leaf number is read off bit by bit: is it in any leaf whose number has that bit?
        leaf = np.zeros((len(test), rows), np.min_scalar_type(nodes))
        for bit in reversed(range(nodes.bit_length())):
            with_bit = nodes + np.flatnonzero((np.arange(nodes + 1) >> bit) & 1)
            leaf += leaf
            leaf += np.unpackbits(np.bitwise_or.reduce(reached[with_bit]), axis=1, count=rows)
        return leaf


def features_of(text: str) -> list[str]:
    return _fields(text[: text.index("\nTree=")])["feature_names"]


def _fields(section: str) -> dict[str, list[str]]:
    lines = (line.partition("=") for line in section.splitlines())
    return {name: values.split() for name, _, values in lines}


def _rounded_down(values: Array) -> Array:
    """To float32, so that each float32 is on the same side of the threshold as before."""
    with np.errstate(over="ignore"):
        near = values.astype(np.float32)
    # LightGBM reads a value as small as its own threshold for zero as zero itself.
    return np.where((near > values) | (near == -_ZERO), np.nextafter(near, -np.inf), near)
