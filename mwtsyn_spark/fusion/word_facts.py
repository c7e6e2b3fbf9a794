"""What is known of single words: their rarity, meaning, spelling, and the slots that they fill."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from mwtsyn_spark.arrays import Array, low_bits, offsets, positions, unit
from mwtsyn_spark.corpus.vocabulary import END_ID, RARE_ID, Vocabulary
from mwtsyn_spark.terms.index import Terms
from mwtsyn_spark.text.characters import unaccent
from mwtsyn_spark.text.normaliser import empty_id

_LETTER_DIMENSIONS = 96
_NEWLINE = ord("\n")
_GRAM_BITS = 14
_GRAMS = 1 << _GRAM_BITS


class Words:
    def __init__(self, terms: Terms, vocabulary: Vocabulary, vectors: Array) -> None:
        count = np.maximum(vocabulary.count, 1)
        rarest = np.float32(np.log(count.sum() + 1.0))
        self.rarity = np.log(count.sum() / count).astype(np.float32) / rarest
        """From 0 to 1, whatever the size of the corpus."""
        self.rarity[END_ID] = 0
        has_vector = vectors.any(axis=1, keepdims=True)
        centre = unit(vectors).sum(axis=0) / max(has_vector.sum(), 1)
        self.vectors = (unit(unit(vectors) - centre) * has_vector).astype(np.float32)
        bare = unaccent("\n".join(pc.utf8_lower(vocabulary.words).to_pylist()))
        self.spelling = np.array(bare.split("\n"), dtype=object)
        self.spelling[RARE_ID] = ""
        self.length = np.fromiter(map(len, self.spelling), np.int32)
        self.initial = self.spelling.astype("U1")
        self._grams = _letter_grams(bare)
        draw = np.random.default_rng(0).standard_normal
        self._gram_vectors = draw((_GRAMS, _LETTER_DIMENSIONS), np.float32)
        alone = np.uint64(empty_id(vocabulary.lang)) * vocabulary.shift + vocabulary.value
        self.row = positions(alone.view(np.int64), terms.ids)
        """Of each word as a term of its own, or -1."""
        self.slots = _slots(terms.content(vocabulary), terms.termhood, len(vocabulary))
        self.productivity = np.log1p(np.diff(self.slots.indptr)).astype(np.float32)

    def bag(self, words: Array) -> sparse.csr_array:
        used = words != END_ID
        ids, edges = words[used], offsets(used.sum(axis=1)).astype(words.dtype)
        return sparse.csr_array((self.rarity[ids], ids, edges), (len(words), len(self.rarity)))

    def compose(self, words: Array) -> Array:
        return unit(self.bag(words) @ self.vectors)

    def grams(self, words: Array) -> sparse.csr_array:
        return self.bag(words) @ self._grams

    def spell(self, words: Array) -> Array:
        """Letter trigrams, projected at random so that a matrix product can search them."""
        return unit(self.grams(words) @ self._gram_vectors)


def _letter_grams(lines: str) -> sparse.csr_array:
    """Per line, a unit row of hashed trigrams. A word's start is marked, but not its end."""
    letters = np.frombuffer(f"\n{lines}\n\n".encode("utf-32-le"), np.uint32).astype(np.int64)
    a, b, c = letters[:-2], letters[1:-1], letters[2:]
    line = np.cumsum(a == _NEWLINE) - 1
    inside = (b != _NEWLINE) & ((c != _NEWLINE) | (a == _NEWLINE)) & (line > RARE_ID)
    mixed = ((a * 1_000_003 + b) * 999_983 + c) * 2_654_435_761  # any large primes
    gram = low_bits(mixed >> 17, _GRAM_BITS)  # a product's lowest bits are the worst mixed
    lines_count = lines.count("\n") + 1
    size = np.bincount(line[inside], minlength=lines_count)
    weight = (size[line[inside]] ** -0.5).astype(np.float32)
    return sparse.csr_array((weight, (line[inside], gram[inside])), (lines_count, _GRAMS))


def _slots(words: Array, termhood: Array, size: int) -> sparse.csr_array:
    """Word by slot, in unit rows. "wind _" is a slot, which "farm" and "park" both fill."""
    several = (words != END_ID).sum(axis=1) > 1
    words, termhood = words[several], termhood[several]
    salt = np.random.default_rng(0).integers(1 << 62, size=size)
    salt[END_ID] = 0
    total = salt[words].sum(axis=1, keepdims=True)
    term, place = np.nonzero(words != END_ID)
    # A slot is the sum of the other words' salts, and whether it is the term's first place.
    others = (total - salt[words])[term, place] + (place > 0)
    slot = pa.array(others).dictionary_encode().indices.to_numpy()
    fillers = np.bincount(slot)
    weight = (0.2 + termhood[term]) / np.log1p(fillers[slot])
    cells = words[term, place], slot
    matrix = sparse.csr_array((weight.astype(np.float32), cells), (size, len(fillers)))
    norms = np.sqrt(matrix.multiply(matrix).sum(axis=1)) + 0.1
    return (sparse.diags_array((1 / norms).astype(np.float32)) @ matrix).tocsr()
