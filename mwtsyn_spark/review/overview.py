"""What the report says about the run as a whole."""

import base64
import mimetypes
from typing import Any

import pyarrow.compute as pc

from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.store.runs import DamagedTable, Run
from mwtsyn_spark.thesaurus.changes import changes
from mwtsyn_spark.thesaurus.decisions import Pair, pair
from mwtsyn_spark.thesaurus.printing import training_note
from mwtsyn_spark.thesaurus.synonyms import Thesaurus


def overview(run: Run) -> dict[str, Any]:
    manifest, counts = run.manifest, run.manifest["counts"]
    metrics = run.read("metrics").to_pylist() if "metrics" in manifest["tables"] else []
    return {
        "run": manifest["run_id"],
        "finished": manifest["finished"],
        "figures": {
            **{name: counts[name] for name in ("files", "sentences", "words", "terms")},
            "multi-word": counts["multiword_terms"],
            "concepts": manifest["thesaurus"]["concepts"],
        },
        "floor": counts["frequency_floor"],
        "queries": counts["queries"],
        "dropped": counts["dropped"],
        "seconds": manifest["timings"]["total"],
        "metrics": [row | {"note": training_note(row)} for row in metrics],
        "plot": _grid_plot(run.output),
    }


def new_pairs(thesaurus: Thesaurus, method: str) -> set[Pair] | None:
    """Those that have entered a term's list, or become confident. None for a first run."""
    run, previous = thesaurus.run, thesaurus.run.previous()
    if not previous or method not in previous.manifest["settings"]["ranking"]["methods"]:
        return None
    try:
        changed = changes(previous, run)
        before = Thesaurus(previous, [], thesaurus.min_confidence).confident
    except DamagedTable:  # as when this run was made to rebuild it
        return None
    new = changed.filter((pc.field("change") == "new") & (pc.field("method") == method))
    entered = map(pair, new["query_id"].to_pylist(), new["candidate_id"].to_pylist())
    return {*entered, *(thesaurus.confident.keys() - before.keys())}


def _grid_plot(output: str) -> str | None:
    """As a data URI."""
    try:
        path = Run.open(output, "grid").manifest["plot"]
        image = locations.read(f"{output}/{path}")
    except (InputError, FileNotFoundError):
        return None
    return f"data:{mimetypes.guess_type(path)[0]};base64,{base64.b64encode(image).decode()}"
