import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwtsyn_spark.text.characters import tidy
from mwtsyn_spark.text.tokens import SEPARATOR, tokeniser


@pytest.mark.parametrize(
    ("lang", "sentence", "keys"),
    [
        ("en", "The turbines' blades don't bend.", "the turbine blade don't bend ."),
        ("en", "The WHO asked who had AIDS", "the WHO asked who had AIDS"),
        ("en", "A lack of vitamin A", "a lack of vitamin A"),
        ("en", 'Title: A study, "A test" and I agree', 'title : a study , " a test " and i agree'),
        ("en", "3 WIND, SEA AND SUN", "3 wind , sea and sun"),
        ("en", "See WIND FARM COSTS and HIV AIDS", "see wind farm cost and hiv AIDS"),
        ("en", "type 2 in 2019 at 3.5 www.a.org", "type 2 in # at # #"),
        ("en", "cut-in and angle-of-attack", "cut in- and angle of attack"),
        ("en", "the near wake near towns", "the near- wake near town"),
        ("en", "at least least squares", "at least least- square"),
        ("en", "CD4+ cells a+b", "cd4+ cell a + b"),
        ("fr", "L'énergie qu’on n'a pas", "le énergie qu' on n' a pas"),
        ("fr", "l'angle de pas des pales", "le angle de pas- de pale"),
        ("fr", "Tourne-t-elle tres vite", "tourne t elle très vite"),
    ],
)
def test_keys(lang, sentence, keys):
    found = tokeniser(lang).analyse(tidy(sentence))[1]
    assert found.split() == keys.split()


PIECES = "A I WIND FARM WWW. HTTP:// İ ß l' d’ 's s' - + @ . , 12 3.5 é e\u0301 the of pas _ \u00a0"


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(st.sampled_from([*PIECES.split(" "), " ", " "]) | st.text(max_size=3), max_size=14),
    st.sampled_from(["en", "fr"]),
)
def test_tokens_spell_the_sentence_and_each_has_one_key(pieces, lang):
    sentence = tidy("".join(pieces)) or "x"
    tokens, keys = tokeniser(lang).analyse(sentence)
    assert tokens.replace(SEPARATOR, "") == sentence + " "
    assert tokens.count(SEPARATOR) == keys.count(" ") == len(keys.split())
