import shutil

import duckdb
import samples


def test_a_french_grid_through_spark_submit(spark_submit, french_corpus, french_run, tmp_path):
    output = shutil.copytree(french_run.output, tmp_path / "out", symlinks=True)
    references = samples.write_pairs(tmp_path / "synonyms.tsv", samples.FRENCH_SYNONYMS)
    dictionary = samples.write_pairs(tmp_path / "dictionary.tsv", [("parc", "site")])
    settings = samples.QUICK | {"grid.windows": "1,3", "dictionary.path": dictionary}
    done = spark_submit(
        "grid",
        french_corpus,
        *("--output", output, "--references", references, "--lang", "fr"),
        *("--methods", "dictionary,semi-comp-cbow"),
        *(f"--set={key}={value}" for key, value in settings.items()),
    )
    assert done.returncode == 0, done.stderr
    assert "Semi-Comp (CBOW32)" in done.stdout
    found = duckdb.sql(
        f"select query, synonym from '{output}/grid/reference_ranks/*.parquet' "
        "where method = 'dictionary' and protocol = 'open' and rank = 1"
    )
    assert found.fetchall() == [("parc éolien", "site éolien")]
    assert (output / "grid" / "plot.svg").stat().st_size
