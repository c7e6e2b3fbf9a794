import pytest

from mwtsyn_spark.config import load
from mwtsyn_spark.io.errors import InputError


def test_flags_win_over_settings_which_win_over_the_file(tmp_path):
    file = tmp_path / "job.toml"
    file.write_text('lang = "fr"\n[ranking]\ntop = 5\nmax_queries = 7\n', "utf-8-sig")
    settings = {"ranking.top": "6", "ranking.max_queries": "8", "ranking.methods": "a, b"}
    config = load(file, settings, {"ranking.top": 9, "lang": None})
    assert (config.lang, config.ranking.top, config.ranking.max_queries) == ("fr", 9, 8)
    assert config.ranking.methods == ("a", "b")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[terms]\nmin_frequncy = 2", "Did you mean terms.min_frequency"),
        ("[terms]\nmax_length = 1", "terms.max_length cannot be 1"),
        ("[embeddings]\nsample = nan", "embeddings.sample cannot be nan"),
        ("[terms", "not valid TOML"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    (tmp_path / "job.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load(tmp_path / "job.toml")
