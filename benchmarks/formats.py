"""One text, written in each input format and in the shapes that are hardest to share out."""

import gzip
import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from xopen import xopen

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import crawls

Document = list[str]
_URL = "https://example.org/"


def cases(corpus: Path) -> dict[str, Callable[[Path], object]]:
    """Formats get a tenth of the corpus, in two files or a file a page. Shapes get all of it."""
    text = "".join(gzip.decompress(file.read_bytes()).decode() for file in sorted(corpus.iterdir()))
    lines = [line for line in text.splitlines() if line]
    documents = [lines[at : at + 10] for at in range(0, len(lines), 100)]

    def halves(suffix: str, encode: Callable[[int, Document], bytes], folder: Path) -> None:
        for half in (0, 1):
            with xopen(folder / f"{half}.{suffix}", "wb") as file:
                file.writelines(encode(*each) for each in list(enumerate(documents))[half::2])

    def parquet(folder: Path) -> None:
        for half in (0, 1):
            texts = list(map("\n".join, documents[half::2]))
            pq.write_table(pa.table({"text": texts}), folder / f"{half}.parquet")

    def html(folder: Path) -> None:
        for number, document in enumerate(documents):
            (folder / f"{number}.html").write_text(crawls.page(document, number), "utf-8")

    def tiny(folder: Path) -> None:
        for number, line in enumerate(lines[:: len(lines) // 50_000][:50_000]):
            (folder / f"{number}.txt").write_text(line, "utf-8")

    encoders = {
        **dict.fromkeys(("txt", "txt.gz", "txt.bz2", "txt.xz", "txt.zst"), _plain),
        "jsonl": lambda _, some: json.dumps({"text": "\n".join(some)}).encode() + b"\n",
        "warc": lambda n, some: crawls.response(f"{_URL}{n}", crawls.page(some, n)),
        "wet": lambda n, some: crawls.conversion(f"{_URL}{n}", "\n".join(some)),
        "conllu": _conllu,
    }
    return {
        "warm-up": partial(halves, "txt", _plain),
        **{suffix: partial(halves, suffix, encode) for suffix, encode in encoders.items()},
        "parquet": parquet,
        "html": html,
        "50,000 tiny files": tiny,
        "one huge gz": lambda to: (to / "all.gz").write_bytes(gzip.compress(text.encode(), 1)),
        "one huge line": lambda to: (to / "all.txt").write_text(" ".join(lines), "utf-8"),
    }


def _plain(_: int, document: Document) -> bytes:
    return "".join(f"{line}\n" for line in document).encode()


def _conllu(_: int, document: Document) -> bytes:
    rows = ["# newdoc\n"]
    for line in document:
        words = enumerate(line.split(), 1)
        rows += [*(f"{n}\t{word}\t{word}\tNOUN" + "\t_" * 6 + "\n" for n, word in words), "\n"]
    return "".join(rows).encode()
