"""The similarity of context vectors, for the distributional Semi-Comp (paper 2.2)."""

import numpy as np
from scipy import sparse

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.corpus.vocabulary import END_ID

WEIGHTS = ("mi", "lo", "llr")
MEASURES = ("cos", "jac")


class ContextSimilarity:
    """Cosine or weighted Jaccard. A negative weight counts as zero, as Jaccard requires.

    Components of several words are compared word by word, and the similarities multiply: each
    factor is one use of a generalised rule. Words that share no context are unrelated (NaN).
    """

    def __init__(self, word: Array, context: Array, weight: Array, words: int, measure: str):
        """The arrays are columns of `cooccurrence`, which is symmetric."""
        kept = weight > 0
        self._vectors = sparse.csr_array((weight[kept], (word[kept], context[kept])), (words,) * 2)
        self._cosine = measure == "cos"
        self._sizes = (self._vectors.power(2) if self._cosine else self._vectors).sum(axis=1)

    def __call__(self, left: Array, right: Array) -> Array:
        product = np.ones(left.shape)
        swapped = left != right
        for word in np.unique(left[swapped]).tolist():
            places = swapped & (left == word)
            product[places] = self._compare(word, right[places])
        score = product.prod(axis=1) * (left != END_ID).any(axis=1)
        return np.where(score > 0, score, np.nan)

    def _compare(self, word: int, others: Array) -> Array:
        others, back = np.unique(others, return_inverse=True)
        ours, theirs = self._vectors[[word]].toarray()[0], self._vectors[others]
        if self._cosine:
            shared = theirs @ ours
        else:
            np.minimum(theirs.data, ours.take(theirs.indices), out=theirs.data)
            shared = theirs.sum(axis=1)
        size, sizes = self._sizes[word], self._sizes[others]
        whole = np.sqrt(size * sizes) if self._cosine else size + sizes - shared
        return (shared / np.maximum(whole, 1e-300)).astype(np.float32)[back]
