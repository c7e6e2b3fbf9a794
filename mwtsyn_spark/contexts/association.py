"""The paper's three association weights, from each pair's contingency table."""

import numpy as np
from scipy.special import xlogy

from mwtsyn_spark.arrays import Array


def weights(together: Array, word: Array, context: Array, total: float) -> dict[str, Array]:
    """`word` and `context` are each one's sum over all its pairs, and `total` the sum of all."""
    a = together.astype(np.float64)
    b, c = word - a, context - a
    d = total - a - b - c
    rest_word, rest_context = total - word, total - context
    cells = (
        (a, word, context),
        (b, word, rest_context),
        (c, rest_word, context),
        (d, rest_word, rest_context),
    )
    # An empty margin has an empty cell, which adds nothing whatever it is divided by.
    g = sum(
        xlogy(seen, seen * total / np.maximum(row * column, 1.0)) for seen, row, column in cells
    )
    return {
        "mi": np.log(a * total / (word * context)),
        "lo": np.log((a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5))),
        "llr": np.maximum(2 * g, 0),
    }
