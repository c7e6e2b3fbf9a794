"""docs/tables.md and docs/running.md say what the job does."""

import re
import runpy
import shutil
from pathlib import Path

import duckdb
import pytest
import samples

from mwtsyn_spark import config
from mwtsyn_spark.text.normaliser import normalise

ROOT = Path(__file__).parents[1]
TABLES = (ROOT / "docs" / "tables.md").read_text("utf-8")
RUNNING = (ROOT / "docs" / "running.md").read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


@pytest.mark.parametrize("sql", blocks(TABLES, "sql"), ids=lambda sql: sql.split("\n")[0][:40])
def test_each_sql_example_finds_rows(english_run, sql):
    assert duckdb.sql(sql.replace("'out/", f"'{english_run.output}/")).fetchall()


def test_every_table_column_and_manifest_key_is_described(english_run):
    sections = dict(re.findall(r"^## `(\w+)`\n(.*?)(?=^## )", TABLES, re.DOTALL | re.MULTILINE))
    wanted = [(name, TABLES) for name in (*english_run.manifest, *english_run.manifest["tables"])]
    for table, text in sections.items():
        wanted += [(column, text) for column in english_run.read(table).column_names]
    assert [name for name, text in wanted if f"`{name}`" not in text] == [], "add to tables.md"


def test_the_settings_table_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "settings_table.py"))
    assert script["page"]() == RUNNING, "Run `make docs`."


def test_the_toml_example_loads(tmp_path):
    (tmp_path / "job.toml").write_text(blocks(RUNNING, "toml")[0])
    assert config.load(tmp_path / "job.toml").terms.min_frequency == 5


def test_the_python_example_runs(spark, english_corpus, english_run, tmp_path, monkeypatch, capsys):
    shutil.copytree(english_run.output, tmp_path / "out", symlinks=True)
    monkeypatch.chdir(tmp_path)
    # With the shared run's corpus and settings, only the ranking is built again.
    code = blocks(RUNNING, "python")[0].replace('"corpus"', repr(str(english_corpus)))
    exec(code.replace("settings={", "settings=quick | {"), {"quick": samples.QUICK})
    assert re.search("wind farm answered .*'wind park'", capsys.readouterr().out)


@pytest.mark.parametrize(("heading", "is_one"), [("One term", True), ("Two terms", False)])
def test_the_normaliser_does_what_its_tables_say(heading, is_one):
    rows = RUNNING.partition(f"| {heading} |")[2].partition("\n\n")[0].split("\n")[2:]
    assert rows
    for group in (group for row in rows for group in row.split("|")[1].split(";")):
        lang = "fr" if re.search("[éôâœ]|vent", group) or "attaque" in group else "en"
        ids = {normalise(text, lang).id for text in group.split(",")}
        assert len(ids) == (1 if is_one else 2), group
