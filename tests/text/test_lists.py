import gzip

import pytest

from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.text.lists import read_pairs, read_terms

PAIRS = [("wind farm", "wind park"), ("cœur d’éolienne", "moyeu"), ("AIDS", "sida")]
TERMS = [term for term, _ in PAIRS]


def lines(row, end="\n"):
    return "".join(row.format(*pair, n=n) + end for n, pair in enumerate(PAIRS, 1))


@pytest.fixture
def saved(tmp_path):
    def save(content):
        file = tmp_path / "list.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return save


TABLES = {
    "tab": lines("{}\t{}"),
    "comma": lines("{}, {}"),
    "semicolon": lines("{};{};;", "\r\n"),
    "quoted": lines('"{}","{}"', "\r"),
    "bom": lines("{}\t{}").encode("utf-8-sig"),
    "windows": lines("{};{}", "\r\n").encode("cp1252"),
    "utf-16": lines("{}\t{}", "\r\n").encode("utf-16"),
    "excel hint": "sep=;\n" + lines("{};{}"),
    "blank rows": "\n;\n" + lines("{};{}", "\n \n;\n"),
    "comments": "# from the glossary\n" + lines("{}\t{}"),
    "header": "Term,Synonym\n" + lines("{},{}"),
    "french header": "TERME;SYNONYME\n" + lines("{};{}"),
    "title and header": "Glossary 2024,\n\nterm,synonym\n" + lines("{},{}"),
    "swapped columns": "synonym,term\n" + lines("{1},{0}"),
    "other columns": "id,note,term,synonym,by\n" + lines("{n},,{},{},me"),
    "half-known header": "term\tequivalent\n" + lines("{}\t{}"),
    "numbers and scores": lines("{n}\t{}\t{}\t0.9"),
    "no-break spaces": lines("{}\t{}").replace(" ", "\u00a0"),
    "repeats": lines("{}\t{}") * 2,
    "broken cell": lines('"{}",{}').replace("wind farm", "wind\nfarm"),
}


@pytest.mark.parametrize("content", TABLES.values(), ids=TABLES)
def test_a_table_reads_the_same_however_it_was_saved(saved, content):
    assert read_pairs(saved(content)) == PAIRS
    assert read_terms(saved(content)) == TERMS


@pytest.mark.parametrize("above", ["", "Query\n", "Wind terms\n", "To check:\n", "Wind\n\nterm\n"])
def test_one_term_a_line(saved, above):
    assert read_terms(saved(above + lines("{}"))) == TERMS


def test_a_title_above_pairs(saved):
    assert read_pairs(saved("Wind glossary\n" + lines("{}\t{}"))) == PAIRS


@pytest.mark.parametrize(
    "terms",
    [
        ["1,25-dihydroxyvitamin D"],
        ["wind farm", "diabetes, type 2", "rotor"],
        ["wind farm", "heat sink", "source", "target", "rotor"],
        ["wind farm", "target", "rotor"],
        ["WIND FARM", "ROTOR BLADE"],
        ["wind farm", "2020", "???"],
    ],
)
def test_terms_that_look_like_layout_are_kept_as_typed(saved, terms):
    assert read_terms(saved("\n".join(terms))) == terms


def test_a_stray_quote_swallows_nothing(saved):
    assert read_terms(saved('"wind farm\nrotor\nblade\n')) == ["wind farm", "rotor", "blade"]


def test_an_indented_hash_is_a_term_and_a_message_counts_lines(saved):
    listed = saved(" #1 diabetes\n  # old terms\nwind farm\n")
    assert read_terms(listed) == [
        "#1 diabetes",
        "wind farm",
    ]
    with pytest.raises(InputError, match="line 4: 'lone'"):
        read_pairs(saved('a b\tc d\n"e\nf"\tg h\nlone\nx y\tz\n'))


def test_one_line_of_terms(saved):
    assert read_terms(saved("wind farm, rotor blade")) == ["wind farm", "rotor blade"]


def test_several_synonyms_a_line(saved):
    assert read_pairs(saved("mast;tower;pole\n")) == [("mast", "tower"), ("mast", "pole")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no terms"),
        ("term,synonym\n\n", "holds no terms"),
        ("mast\ttower\nhub\tnose\nrotor\n", "line 3: 'rotor' has no synonym"),
        ("term,synonym\nrotor,\nhub,nose\n", "line 2: 'rotor' has no synonym"),
        ("mast tower\n", "Put a tab, a comma or a semicolon"),
        ("word " * 50_000, "line 1 is far too long"),
        (gzip.compress(lines("{}\t{}").encode(), mtime=0), "not a text file"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_what_cannot_be_read_is_named(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_pairs(saved(content))
