import io
import textwrap

import pytest
import samples
from hypothesis import given, settings
from hypothesis import strategies as st

from mwtsyn_spark.text.paragraphs import PIECE, bounded_lines, paragraphs, sentences
from mwtsyn_spark.text.words import lexicon


def read(text, lang="en"):
    return list(paragraphs(bounded_lines(io.StringIO(text)), lexicon(lang)))


def split(text, lang="en"):
    return [sentence for paragraph in read(text, lang) for sentence in sentences(paragraph, lang)]


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("The wind\nfarm grew.", "The wind farm grew."),
        ("The wind tur-\nbine", "The wind turbine"),
        ("The wind tur-  \r\n  bine", "The wind turbine"),
        ("The wind tur\u00ad\nbine", "The wind turbine"),
        ("The wind tur- bine", "The wind turbine"),
        ("THE WIND TUR-\nBINE", "THE WIND TURBINE"),
        ("An aeroelas-\nticity model", "An aeroelasticity model"),
        ("A variable-\nspeed rotor", "A variable-speed rotor"),
        ("A non-\nGaussian load", "A non-Gaussian load"),
        ("Give 5-\nfluorouracil and IL-\n2", "Give 5-fluorouracil and IL-2"),
        ("Both short-\nand long-term", "Both short- and long-term"),
        ("The rotor of\nDarrieus", "The rotor of Darrieus"),
        ("the wind\nfarm grew.", "the wind farm grew."),
    ],
)
def test_wrapped_lines_are_joined(text, joined):
    assert read(text) == [joined]


def test_a_full_line_runs_on_into_a_capital():
    text = "Doctors have long known that most\npatients of the clinic have chronic\nHIV infection."
    assert read(text) == [text.replace("\n", " ")]


@pytest.mark.parametrize(
    "text",
    [
        "Wind farms\nTurbines stand in rows.",
        "It turns.\nit stops.",
        "The wind\n\nfarm",
        "wind farm output\nrotor blade design\ncontrol system",
        "Offshore wind farms open along the northern coast\nPrices fall again in the south",
    ],
)
def test_separate_lines_stay_separate(text):
    assert read(text) == [line for line in text.split("\n") if line]


@pytest.mark.parametrize("width", [40, 72, 120])
@pytest.mark.parametrize(("lang", "make"), [("en", samples.english), ("fr", samples.french)])
def test_hard_wrapping_changes_no_sentence(lang, make, width):
    written = [sentence.replace("’", "'") for sentence in make(300)]
    wrapped = textwrap.fill(" ".join(written), width, break_on_hyphens=False)
    assert split(wrapped, lang) == written


def test_a_book_on_one_line_is_read_in_bounded_pieces():
    written = samples.english()
    book = " ".join(written)
    assert len(book) > 3 * PIECE
    assert max(map(len, read(book))) <= 2 * PIECE
    assert split(book) == written


def test_text_without_full_stops_is_cut_between_words():
    found = split("wind farm " * 30_000)
    assert max(map(len, found)) <= 1000
    assert " ".join(found).split() == ["wind", "farm"] * 30_000


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text('aAé1 .!?-,\n"(»', max_size=60), st.sampled_from(["en", "fr"]))
def test_no_character_is_lost_and_no_sentence_is_empty(text, lang):
    found = split(text, lang)
    assert all(sentence and sentence == sentence.strip() for sentence in found)
    ignored = str.maketrans("", "", " \n-")
    assert "".join(found).translate(ignored) == text.translate(ignored)
