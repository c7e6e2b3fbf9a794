"""Any amount of text whose words and phrases keep growing in number, as real text's do.

Each paragraph is a walk through a real corpus: it follows the text, and often jumps to another
place that has the same word. The rarer a word, the likelier it is to get a new prefix.
"""

import gzip
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.arrays import lists, offsets

PARAGRAPHS, WORDS = 20_000, 100  # in a file, and in a paragraph
_JUMP = 0.25
_SYLLABLES = ["".join(letters) for letters in product("bdfklmnprstv", "aeiou")]
_PREFIXES = pa.array(["", *_SYLLABLES, *map("".join, product(_SYLLABLES, repeat=2))])


def write(texts: list[str], folder: Path, files: int) -> list[Path]:
    """A file's text depends only on its number, so the first few are a sample of the rest."""
    split = pc.utf8_split_whitespace(pa.array([text.strip() for text in texts], pa.large_string()))
    tokens = split.flatten().dictionary_encode()
    word, spelling = tokens.indices.to_numpy(), tokens.dictionary.cast(pa.string())
    count, places = np.bincount(word), np.argsort(word, kind="stable")
    first = offsets(count)
    openings = np.flatnonzero(pc.ends_with(spelling, ".").to_numpy(False)[word]) + 1
    novelty = pc.ascii_is_alpha(spelling).to_numpy(False) / count

    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{number:04}.txt.gz" for number in range(files)]
    for number, path in enumerate(paths):
        draw, walk = np.random.default_rng(number), []
        at = draw.choice(openings, PARAGRAPHS)
        for _ in range(WORDS):
            walk.append(here := word.take(at, mode="wrap"))
            elsewhere = places[first[here] + draw.integers(count[here])]
            at = np.where(draw.random(PARAGRAPHS) < _JUMP, elsewhere, at) + 1
        ids = np.stack(walk, axis=1).ravel()
        prefix, renamed = np.zeros(len(ids), int), draw.random(len(ids)) < novelty[ids]
        prefix[renamed] = draw.zipf(1.3, renamed.sum()) % len(_PREFIXES)
        words = pc.binary_join_element_wise(_PREFIXES.take(prefix), spelling.take(ids), "")
        lines = pc.binary_join(lists(words, np.full(PARAGRAPHS, WORDS)), " ").to_pylist()
        path.write_bytes(gzip.compress(".\n\n".join(lines).encode(), 1))
    return paths
