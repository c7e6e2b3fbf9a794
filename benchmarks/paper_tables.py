"""The figures of docs/paper.md: run each grid, and print its rows beside the paper's.

    python benchmarks/paper_tables.py DATA OUT [SET]...

DATA has a folder per set, with `corpus/` and `synonyms.tsv`. Finished cells are kept under OUT.
"""

import sys
from pathlib import Path

import mwtsyn_spark
from mwtsyn_spark.commands.grid_summary import best_windows, summary
from mwtsyn_spark.spark.session import start

PAPER = Path(__file__).parents[1] / "conf" / "paper.toml"

ONE_SIZE = {"grid.windows": "3", "grid.dimensions": "100"}
FULL_COMP = {"grid.methods": "full-comp-sg,full-comp-cbow"}
SETS = {
    "en-wind": ("en-wind/lemmatised", "en-wind/synonyms.tsv", {}),
    "variable-length": ("en-wind/lemmatised", "en-wind/variable-length.tsv", FULL_COMP),
    "fr-wind": ("fr-wind/corpus", "fr-wind/synonyms.tsv", ONE_SIZE),
    "en-breast-cancer": ("en-breast-cancer/corpus", "en-breast-cancer/synonyms.tsv", ONE_SIZE),
    "fr-breast-cancer": ("fr-breast-cancer/corpus", "fr-breast-cancer/synonyms.tsv", ONE_SIZE),
}

# Tables 2 and 3 of Hazem & Daille (2018).
COLUMNS = ("fr-wind", "en-wind", "fr-breast-cancer", "en-breast-cancer")
PUBLISHED = {
    "Hamon&Nazarenko": (0.25, 3.63, 4.92, 7.03),
    "Mikolov (SG100)": (4.56, 6.78, 8.37, 9.12),  # the paper names no model
    "Semi-Comp (MI-COS)": (27.4, 32.6, 19.9, 12.6),
    "Semi-Comp (LO-COS)": (26.8, 27.2, 27.1, 11.0),
    "Semi-Comp (LLR-JAC)": (31.4, 36.1, 13.9, 13.3),
    "Semi-Comp (SG50)": (30.9, 50.3, 32.1, 15.0),
    "Semi-Comp (SG100)": (34.9, 55.9, 32.2, 15.2),
    "Semi-Comp (SG200)": (34.8, 52.7, None, None),
    "Semi-Comp (SG300)": (None, None, 27.9, 9.60),
    "Semi-Comp (CBOW50)": (23.0, 49.0, 29.1, 15.1),
    "Semi-Comp (CBOW100)": (23.7, 49.4, 29.2, 15.3),
    "Semi-Comp (CBOW200)": (23.8, 49.4, None, None),
    "Semi-Comp (CBOW300)": (None, None, 29.4, 15.8),
    "Full-Comp (SG100)": (27.3, 57.8, 25.6, 17.4),
    "Full-Comp (SG200)": (28.9, 58.4, 28.0, 18.9),
    "Full-Comp (SG300)": (28.5, 55.3, 30.5, 16.0),
    "Full-Comp (CBOW50)": (22.6, 47.0, None, None),
    "Full-Comp (CBOW100)": (20.1, 45.1, 24.9, 10.6),
    "Full-Comp (CBOW200)": (21.6, 44.5, 24.9, 11.6),
    "Full-Comp (CBOW300)": (None, None, 25.0, 10.5),
}


def markdown(name, run):
    """The rows that the paper has for this set, or all of them if it has none."""
    published = {}
    if name in COLUMNS:
        published = {label: row[COLUMNS.index(name)] for label, row in PUBLISHED.items()}
    lines = ["| Method | Published | `paper` protocol | `open` protocol |", "|---|--:|--:|--:|"]
    for label, line in best_windows(run).items():
        if not published or published.get(label):
            ours = (figure(line[protocol]) for protocol in ("paper", "open"))
            lines.append(f"| {label} | {published.get(label, '')} | {' | '.join(ours)} |")
    return "\n".join(lines)


def figure(row):
    spread = "" if row["map_sd"] is None else f" ± {row['map_sd']:.1f}"
    window = f" w{row['window']}" if row["window"] else ""
    return f"{row['map']:.1f}{spread} ({row['map_low']:.0f}-{row['map_high']:.0f}){window}"


def main(data, output, *names):
    spark = start()
    for name in names or SETS:
        corpus, references, settings = SETS[name]
        folder = corpus.partition("/")[0]
        run = mwtsyn_spark.grid(
            Path(data, corpus),
            Path(output, folder),
            references=Path(data, references),
            lang=folder[:2],
            config=PAPER,
            settings=settings,
            spark=spark,
        )
        print(f"## {name}\n\n{summary(run)}\n\n{markdown(name, run)}\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
