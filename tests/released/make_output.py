"""Wrote 0.1.0.tar.xz. Run it with that release's Python: PYTHON make_output.py FOLDER ARCHIVE"""

import sys
import tarfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

import samples

import mwtsyn_spark

PRIVATE = [
    "Ask ann.lee@example.org about the tidal lagoon before the next survey is due.",
    "The tidal lagoon (barrage basin) is mapped at https://ann:hunter2@example.org/m?token=s3cr3t.",
]
# The first concept grows on the second night, and the second is away that night.
NIGHTS = [
    [
        "wind farm,wind park,accept",
        "tidal lagoon,barrage basin,accept",
        "rotor blade,rotor vane,accept",
        "rotor blade,blade shell,accept",
        "rotor vane,blade shell,accept",
        "noise level,sound level,reject",
    ],
    [
        "wind farm,wind site,accept",
        "wind park,wind site,accept",
        "rotor blade,rotor vane,reject",
        "rotor blade,blade shell,reject",
        "rotor vane,blade shell,reject",
    ],
]
SETTINGS = {"embeddings.dimensions": 8, "ranking.max_queries": 60, "ranking.encoder": "none"}


def main(folder, archive):
    corpus, out, exports = (folder / name for name in ("corpus", "out", "exports"))
    samples.write_corpus(corpus, samples.english(150) + PRIVATE, 2)
    (corpus / ".env").write_text("The vault passphrase is zanzibar quokka.\n" * 400)
    (folder / "queries.txt").write_text("wind farm\ntidal lagoon\nvertical axis turbine\nVAT\n")
    for night, rows in enumerate(NIGHTS):
        samples.write_corpus(corpus / f"night-{night}", samples.english(30, night + 1)[:20], 1)
        decisions = folder / f"decisions-{night}.csv"
        decisions.write_text("\n".join(["term,candidate,decision", *rows]))
        lists = {"decisions": decisions, "queries": folder / "queries.txt"}
        mwtsyn_spark.run(corpus, out, settings=SETTINGS, **lists)
    for format in ("solr", "elasticsearch", "skos", "tbx", "csv", "xlsx"):
        mwtsyn_spark.export(out, format, exports / f"export.{format}")
    mwtsyn_spark.report(out, exports / "report.html")
    with tarfile.open(archive, "w:xz") as packed:
        packed.add(folder, ".")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
