"""Is `confidence` honest? Draws pairs for a reader who sees no scores, and tallies the verdicts.

python benchmarks/confidence.py OUT --trained-on LIST... --sample SHEET.tsv
python benchmarks/confidence.py OUT --trained-on LIST... --verdicts SHEET.tsv

The reader adds a third column to the sheet: synonym, acronym, broader, narrower or related.
"""

import argparse
from functools import partial

import pandas as pd
from quality import content_words

from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.text.lists import read_rows
from mwtsyn_spark.text.normaliser import readings

CONFIDENT = "synonym, 0.8 to 1, other words"
SAME = ("synonym", "acronym")


def unseen_pairs(run, lists):
    """Each unordered pair once, at its higher confidence, less those in the training lists."""
    columns = ["query", "candidate", "query_id", "candidate_id", "relation", "confidence"]
    pairs = run.read("candidates", columns).to_pandas()
    pairs = pairs.sort_values(["confidence", "query", "candidate"], ascending=False)
    key = pd.Series(
        map(frozenset, zip(pairs["query_id"], pairs["candidate_id"], strict=True)), pairs.index
    )
    trained = {
        frozenset((a.id, b.id))
        for file in lists
        for _, cells in read_rows(file)
        for a in readings(cells[0], run.lang)
        for b in readings(cells[1], run.lang)
    }
    return pairs[~key.duplicated() & ~key.isin(trained)]


def strata(pairs, lang):
    words = partial(content_words, lang=lang)
    band = pd.cut(
        pairs["confidence"],
        [0, 0.2, 0.5, 0.8, 1.1],
        right=False,
        labels=["0 to 0.2", "0.2 to 0.5", "0.5 to 0.8", "0.8 to 1"],
    )
    name = pairs["relation"].where(
        ~pairs["relation"].isin(SAME), pairs["relation"] + ", " + band.astype(str)
    )
    for row in pairs[name == "synonym, 0.8 to 1"].itertuples():
        ours, theirs = words(row.query), words(row.candidate)
        if ours - theirs and theirs - ours:
            name[row.Index] = CONFIDENT
    return name


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output")
    parser.add_argument("--trained-on", nargs="*", default=[])
    step = parser.add_mutually_exclusive_group(required=True)
    step.add_argument("--sample")
    step.add_argument("--verdicts")
    options = parser.parse_args()
    run = Run.open(options.output)
    pairs = unseen_pairs(run, options.trained_on)
    pairs = pairs.assign(stratum=strata(pairs, run.lang))
    sizes = pairs.groupby("stratum").size().rename("pairs")
    if options.sample:
        shuffled = pairs.sample(frac=1, random_state=0)
        wanted = shuffled["stratum"].map(lambda name: 100 if name == CONFIDENT else 40)
        drawn = shuffled[shuffled.groupby("stratum").cumcount() < wanted].sample(
            frac=1, random_state=1
        )
        drawn[["query", "candidate"]].to_csv(options.sample, sep="\t", header=False, index=False)
        print(sizes.to_string())
        return
    read = pd.DataFrame(
        [cells for _, cells in read_rows(options.verdicts)],
        columns=["query", "candidate", "verdict"],
    )
    read = read.merge(pairs)
    tally = read.assign(
        right=read["verdict"] == read["relation"], same=read["verdict"].isin(SAME)
    ).groupby("stratum")
    print(
        pd.concat(
            [sizes, tally.size().rename("read"), tally[["right", "same"]].sum()], axis=1
        ).to_string()
    )


if __name__ == "__main__":
    main()
