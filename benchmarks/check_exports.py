"""A finished run's exports, put through Lucene, the TBX schemas and SKOS's label constraints.

python benchmarks/check_exports.py OUT
"""

import itertools
import sys
import tempfile
from pathlib import Path

import mwtsyn_spark

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from validators import groups, lucene_search, validate_tbx  # noqa: E402


def main(output: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"export.{name}") for name in ("solr", "tbx", "skos")}
        for name, file in files.items():
            mwtsyn_spark.export(output, name, file)
        validate_tbx(files["tbx"])
        print(f"TBX     {len(groups(files['tbx'])):,} concepts, valid")
        print(f"SKOS    {len(groups(files['skos'])):,} concepts, labels valid")
        rules = groups(files["solr"])
        found = lucene_search(files["solr"], sorted({entry for rule in rules for entry in rule}))
    searches = {two for rule in rules for two in itertools.permutations(rule, 2)}
    missed = sorted((term, other) for term, other in searches if other not in found[term])
    print(
        f"Lucene  {len(rules):,} rules loaded; {len(missed):,} of {len(searches):,} searches miss"
    )
    if missed:
        sys.exit("\n".join(f"{term} does not find {other}" for term, other in missed[:20]))


if __name__ == "__main__":
    main(*sys.argv[1:])
