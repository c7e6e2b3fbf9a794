"""MinHash sketches of a text's runs of five words, in one pass over one permutation."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from mwtsyn_spark import arrays
from mwtsyn_spark.arrays import MIXER, Array, whole

FEWEST_WORDS = 50
"""A shorter text has no sketch: it is a duplicate only when it is the same."""

_RUN = 5
"""Words in a run: unrelated texts seldom share five in a row, and one edit spoils only five."""
_BINS = 120
"""They estimate a share of 0.85 to within about 0.03: the root of 0.85 * 0.15 / 120."""
BANDS, _HASHES_IN_BAND = 4, 3
"""Only texts that agree on a whole band are compared, and each band is one more row to shuffle.
With a share s in common, that happens 1 - (1 - s**3)**4 of the time: 98% at 0.85, 3% at 0.2."""
SKETCH = np.dtype([("bands", "<u8", BANDS), ("bins", "u1", _BINS)])
"""Near-copies share a band. Each bin holds a byte of its least hash, or 0 if it is empty."""

_EMPTY = np.iinfo(np.uint32).max


def runs(texts: pa.ChunkedArray) -> tuple[Array, Array, Array]:
    """The hash of each run of words, with the rows that it starts and ends in."""
    split = pc.ascii_split_whitespace(pc.ascii_lower(whole(texts)))
    words = split.flatten().dictionary_encode()
    spellings = words.dictionary.cast(pa.binary()).to_pylist()
    hashes = np.fromiter(map(xxhash.xxh3_64_intdigest, spellings), np.uint64, len(spellings))
    word, row = hashes[words.indices.to_numpy()], pc.list_parent_indices(split).to_numpy()
    count = max(len(word) - _RUN + 1, 0)
    run = np.zeros(count, np.uint64)
    for shift in range(_RUN):
        run = (run + word[shift : shift + count]) * MIXER
    return run, row[:count], row[_RUN - 1 :]


def sketch(run: Array, first: Array, last: Array, wanted: Array) -> pa.Array:
    """A sketch for each wanted row, of the runs that start and end in it. Null for the others."""
    inside = first == last
    enough = np.bincount(first[inside], minlength=len(wanted)) > FEWEST_WORDS - _RUN
    wanted = wanted & enough
    inside &= wanted[first]
    place = np.cumsum(wanted) - 1
    high = run[inside] >> np.uint64(32)
    least = np.full((int(wanted.sum()), _BINS), _EMPTY, np.uint32)
    slots = place[first[inside]] * _BINS + (high % np.uint64(_BINS)).astype(np.int64)
    np.minimum.at(least.ravel(), slots, (high // np.uint64(_BINS)).astype(np.uint32))
    sketches = np.empty(len(least), SKETCH)
    sketches["bins"] = np.where(least == _EMPTY, 0, least % 255 + 1)
    # Each hash of a band is the least of ten bins, so that a short text leaves none empty.
    groups = (len(least), BANDS, _HASHES_IN_BAND, _BINS // (BANDS * _HASHES_IN_BAND))
    coarse = least.reshape(groups).min(axis=3).astype(np.uint64)
    sketches["bands"] = ((coarse[..., 0] * MIXER + coarse[..., 1]) * MIXER + coarse[..., 2]) * MIXER
    packed = arrays.pack(sketches.view(np.uint8), np.full(len(least), SKETCH.itemsize))
    return packed.take(pa.array(place, mask=~wanted))


def unpack(column: pa.ChunkedArray) -> Array:
    """Sketches, none of them null."""
    return arrays.unpack(column, SKETCH)


def similarity(left: Array, right: Array) -> Array:
    """The Jaccard index, estimated from rows of bins."""
    used = (left | right) > 0
    return np.asarray(((left == right) & used).sum(axis=1) / used.sum(axis=1))
