"""A ranker that may be scored on en-pubmed's list: trained without its concepts."""

import os
from pathlib import Path

import numpy as np
from quality import CORPORA, unseen

from mwtsyn_spark.commands.train import prepare, read_corpora
from mwtsyn_spark.config import load
from mwtsyn_spark.evaluation.examples import concepts, id_pairs
from mwtsyn_spark.fusion import learning, model
from mwtsyn_spark.store.fingerprints import code_version


def held_out_model(data: Path, work: Path) -> Path:
    """Kept in `work`, until the code behind its evidence changes."""
    version = code_version("text", "corpus", "terms", "embeddings", "ranking/fusion")
    if not (file := work / f"held-out-{version}.json").exists():
        os.environ["DATA"] = str(data.absolute())
        tables, lists = prepare(read_corpora(CORPORA), work / "training", load(None), None)
        scored = id_pairs(lists["en-pubmed"].synonyms).ravel()
        trees = learning.fit(unseen(tables["encoder"], concepts(lists), np.unique(scored)))
        file.write_bytes(model.dumps({"encoder": trees}, "all but the concepts of en-pubmed"))
    return file
