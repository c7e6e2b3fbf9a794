import shutil
from pathlib import Path
from xml.etree import ElementTree

import pyarrow.compute as pc
import pytest
import samples

import mwtsyn_spark
from mwtsyn_spark.commands.grid_summary import describe
from mwtsyn_spark.config import load
from mwtsyn_spark.embeddings import word2vec
from mwtsyn_spark.evaluation.plot import draw
from mwtsyn_spark.languages.language import language
from mwtsyn_spark.stages.grid_cells import Cell, plan

CONF = Path(__file__).parents[2] / "conf"
SMALL = samples.QUICK | {"grid.windows": "2,5", "grid.cbow_windows": "3", "grid.seeds": "1,2"}


@pytest.fixture(scope="module")
def grid(spark, english_corpus, english_references):
    def grid(output, settings, references=english_references, methods=None):
        return mwtsyn_spark.grid(
            english_corpus,
            output,
            references=references,
            methods=methods,
            settings=settings,
            spark=spark,
        )

    return grid


@pytest.fixture(scope="module")
def finished(grid, english_run, tmp_path_factory):
    """The default methods, on a machine without a dictionary, in a folder that holds a run."""
    output = tmp_path_factory.mktemp("grid") / "out"
    shutil.copytree(english_run.output, output, symlinks=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(language("en"), "dictionaries", {"wordnet-base": str(output / "absent")})
        return grid(output, SMALL)


@pytest.fixture
def output(finished, tmp_path):
    return shutil.copytree(finished.output, tmp_path / "out", symlinks=True)


def trained(run):
    return {stage[5:] for stage in run.manifest["timings"] if stage.startswith("cell_")}


def test_every_method_is_scored_in_every_cell_under_both_protocols(finished):
    rows = finished.read("metrics").to_pylist()
    keys = {(r["method"], r["protocol"], r["window"], r["seed"]) for r in rows}
    assert len(trained(finished)) == 12
    assert len(keys) == len(rows) == 2 * (3 + 3 * 4 + 3 * 2)
    assert len(finished.read("reference_ranks")) == len(rows) * len(samples.ENGLISH_SYNONYMS)
    assert all(r["map"] > 50 for r in rows if r["method"] == "semi-comp-sg")


def test_a_cell_scores_what_run_scores_with_the_same_settings(finished, english_run):
    cell = (pc.field("method") == "full-comp-sg") & (pc.field("window") == 5)
    columns = ["protocol", "query", "synonym", "rank", "reason"]
    order = [(name, "ascending") for name in columns]
    ours = finished.read("reference_ranks", columns, cell & (pc.field("seed") == 1))
    assert set(ours["protocol"].to_pylist()) == {"open", "paper"}
    assert ours.sort_by(order).equals(english_run.read("reference_ranks", columns).sort_by(order))


def test_the_last_run_is_left_alone(finished, english_run):
    assert type(finished).open(finished.output).manifest == english_run.manifest


def test_the_table_has_the_papers_rows_and_each_ones_best_window(finished):
    lines = describe(finished).splitlines()
    assert [line[:20].strip() for line in lines[4:13]] == [
        "Mikolov (SG32)",
        "Mikolov (CBOW32)",
        "Semi-Comp (MI-COS)",
        "Semi-Comp (LO-COS)",
        "Semi-Comp (LLR-JAC)",
        "Semi-Comp (SG32)",
        "Semi-Comp (CBOW32)",
        "Full-Comp (SG32)",
        "Full-Comp (CBOW32)",
    ]
    row = (pc.field("method") == "full-comp-sg") & (pc.field("protocol") == "paper")
    best = max(finished.read("means", where=row)["map"].to_pylist())
    assert lines[11][20:].split()[0] == f"{best:.1f}"
    assert lines[2].split() == ["paper", "protocol", "open", "protocol"]
    assert "apt-get install wordnet-base" in describe(finished)


def test_the_plot_is_published_and_shows_the_means(finished):
    assert (
        ElementTree.parse(f"{finished.output}/{finished.manifest['plot']}")
        .getroot()
        .tag.endswith("svg")
    )
    means = finished.read("means")
    by_window = draw(means).axes[0]
    (curve,) = (bars for bars in by_window.containers if bars.get_label() == "full-comp-sg")
    rows = means.filter((pc.field("method") == "full-comp-sg") & (pc.field("protocol") == "paper"))
    assert "paper" in by_window.get_ylabel()
    assert curve[0].get_xydata().tolist() == [[r["window"], r["map"]] for r in rows.to_pylist()]


def test_a_wider_grid_and_another_list_train_only_what_is_missing(grid, output, tmp_path):
    pairs = [("wind farm", "wind park"), ("vertical axis turbine", "wind farm")]
    references = samples.write_pairs(tmp_path / "other.tsv", pairs)
    wider = grid(output, SMALL | {"grid.windows": "1,2"}, references, "semi-comp-sg")
    assert trained(wider) == {"sg_d32_w1_s1", "sg_d32_w1_s2"}
    assert set(wider.read("metrics")["map_other_length"].to_pylist()) == {0}
    assert "by length" in describe(wider)
    assert "2 trained, 2 reused" in describe(wider)
    again = grid(output, SMALL | {"grid.windows": "1,2"}, references, "semi-comp-sg")
    assert "0 trained, 4 reused" in describe(again)


def test_a_cell_that_overruns_is_named_and_the_others_are_kept(grid, finished, output, monkeypatch):
    def hurried(spark, text, model, config, timeout, real=word2vec.train_in_task):
        return real(spark, text, model, config, 0.001 if config.dimensions == 16 else timeout)

    settings = samples.QUICK | {"grid.dimensions": "8,16"}
    monkeypatch.setattr(word2vec, "train_in_task", hurried)
    with pytest.raises(mwtsyn_spark.JobError) as failure:
        grid(output, settings, methods="full-comp-sg")
    assert str(failure.value).splitlines()[:2] == [
        "1 of 2 cells failed:",
        "  sg_d16_w5_s1: TimeoutError: still training after 0.001 s",
    ]
    assert type(finished).open(output, "grid").manifest == finished.manifest
    monkeypatch.undo()
    assert trained(grid(output, settings, methods="full-comp-sg")) == {"sg_d16_w5_s1"}


def test_a_dictionary_that_was_asked_for_must_exist(grid, tmp_path):
    with pytest.raises(mwtsyn_spark.InputError, match="No such dictionary"):
        grid(tmp_path, {"dictionary.path": str(tmp_path / "absent.tsv")})


def test_long_cells_come_first():
    cells = plan(
        ["cbow", "sg"], load(None, {"grid.dimensions": "50,300,50", "grid.windows": "1,9"})
    )
    assert len(cells) == 8
    assert (cells[0], cells[-1]) == (Cell("sg", 300, 9, 1), Cell("cbow", 50, 1, 1))


def test_the_papers_grids_share_their_cells():
    tables, sweep = load(CONF / "paper.toml"), load(CONF / "paper-figure-1.toml")
    cells = plan(["sg", "cbow"], sweep)
    assert len(cells) == 360
    assert {cell for cell in plan(["sg", "cbow"], tables) if cell.seed == 1} < set(cells)
    assert tables.embeddings == sweep.embeddings
