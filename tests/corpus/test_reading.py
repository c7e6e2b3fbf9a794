import bz2
import gzip
import json
import lzma
import random
import re
import tracemalloc

import brotli
import crawls
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import samples

from mwtsyn_spark.config import CorpusConfig, ReadingConfig
from mwtsyn_spark.corpus.analysis import analyse_row, analyse_text
from mwtsyn_spark.corpus.outcomes import bad_share
from mwtsyn_spark.corpus.readers.pages import read_html
from mwtsyn_spark.corpus.reading import FileReader, preview
from mwtsyn_spark.corpus.sources import list_files
from mwtsyn_spark.corpus.streams import SAMPLE_BYTES
from mwtsyn_spark.io.errors import InputError

FRENCH = ["L'éolienne à axe vertical est « de qualité », dit-on.", "Son cœur coûte 5 €."]
ENGLISH = samples.english(60)


@pytest.fixture
def read(tmp_path):
    """Of a file with these bytes: its paragraphs, its rejected rows and its outcome."""

    def read(data, name="file", lang="en", **settings):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        (file,) = list_files([tmp_path / name], "/nowhere")
        reader = FileReader(file, lang, ReadingConfig(**settings))
        rows = [row for rows in reader for row in rows]
        return [r for r in rows if r.text], [r for r in rows if r.reason], reader.outcome

    return read


def texts(rows):
    return [row.text for row in rows]


def reasons(rows):
    return [row.reason for row in rows]


def responses(count, **options):
    return [
        crawls.response(f"http://a.test/{n}", f"<p>{ENGLISH[n]}</p>", **options)
        for n in range(count)
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, newline):
    typed = newline.join(FRENCH).replace(" »", "\xa0»")
    assert texts(read(typed.encode(encoding), lang="fr")[0]) == FRENCH


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_known_by_content(read, compress):
    assert texts(read(compress("\n".join(FRENCH).encode()), lang="fr")[0]) == FRENCH


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [SAMPLE_BYTES - 3, SAMPLE_BYTES, 2 * SAMPLE_BYTES - 3])
def test_the_first_accent_may_come_late(read, encoding, before):
    data = b"\n" * before + "\n".join(FRENCH).encode(encoding)
    assert texts(read(data, lang="fr")[0]) == FRENCH


def test_a_file_that_mixes_encodings_is_read_in_one(read):
    data = "Un café.\n".encode() + "Un thé.".encode("cp1252")
    assert texts(read(data, lang="fr")[0]) == ["Un cafÃ.", "Un thé."]


@pytest.mark.parametrize(
    ("declared", "encoding", "ending"),
    [
        ("utf-8", "utf-8", b"<!-- \xa9 -->"),
        ("utf-8", "cp1252", b""),
        ("utf-8", "cp1252", "SOCIÉTÉ\xa0:".encode("cp1252")),  # which ends as UTF-8 might
        ("latin1", "cp1252", bytes(99)),
        ("", "cp1252", bytes(99)),
        ("", "utf-8", bytes(99)),
    ],
)
def test_a_page_is_read_as_declared_if_its_bytes_agree(declared, encoding, ending):
    page = f'<meta charset="{declared}"><p>{FRENCH[0]}</p><!--'.encode(encoding) + ending
    assert read_html(page).paragraphs == FRENCH[:1]


def test_control_characters_are_not_binary(read):
    assert texts(read("The\x07 rotor\x02 turns.\x1b\x0c\n\x1a")[0]) == ["The rotor turns."]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (random.Random(0).randbytes(3000), "binary file"),
        (b"%PDF-1.4\nsome words follow", "binary file"),
        (b"", "empty file"),
        (b" \n\n", "empty file"),
        (b"crawl/a.warc.wet.gz\ncrawl/b.warc.wet.gz\n", "path list"),
    ],
    ids=range(5),
)
def test_what_is_not_text_is_counted_but_is_not_bad(read, data, reason):
    kept, rejected, outcome = read(data)
    assert (kept, reasons(rejected), outcome.is_bad) == ([], [reason], False)


def test_text_cut_short_keeps_its_start(read):
    lines = samples.english(3000)
    kept, rejected, _ = read(gzip.compress("\n".join(lines).encode())[:-2000])
    assert texts(kept)[:1500] == lines[:1500]
    assert [(row.reason, row.detail) for row in rejected] == [("damaged file", "it is cut short")]


def test_a_long_line_of_text_is_streamed(tmp_path):
    (tmp_path / "book").write_text(" ".join(ENGLISH) * 1500)
    (file,) = list_files([tmp_path], "/nowhere")
    sizes = [rows[0].characters for rows in FileReader(file, "en", ReadingConfig(max_record_mb=1))]
    assert max(sizes) < 600_000
    assert sum(sizes) > 0.999 * file.size


def test_html_gives_its_main_text(read):
    kept = texts(read(crawls.page(FRENCH).encode("cp1252"), lang="fr")[0])
    assert kept == ["Newsletter signup form", *FRENCH, "Social sharing buttons"]


@pytest.mark.parametrize("form", ["members", "plain", "one member"])
def test_warc(read, form):
    zipped = form == "members"
    quoting = "<pre>The header is\nWARC/1.0\nas ever.</pre>"
    encoded = gzip.compress(b"<p>The hub turns.</p>")
    data = b"".join(
        [
            crawls.response("http://a.test/1?q=2", quoting, gzip=zipped),
            crawls.response("http://a.test/logo", b"\x89PNG", "image/png", gzip=zipped),
            crawls.response("http://a.test/x", "<p>Lost</p>", status="404 No", gzip=zipped),
            crawls.response("http://me:pw@a.test/2", b"<p>A caf\xe9.</p>", gzip=zipped),
            crawls.response(
                "http://a.test/3", encoded, gzip=zipped, headers=[("Content-Encoding", "gzip")]
            ),
        ]
    )
    kept, rejected, outcome = read(gzip.compress(data) if form == "one member" else data)
    assert [(row.source, row.text) for row in kept[1:]] == [
        ("http://a.test/1?q=2", "WARC/1.0"),
        ("http://a.test/1?q=2", "as ever."),
        ("http://a.test/2", "A café."),
        ("http://a.test/3", "The hub turns."),
    ]
    assert [row.detail for row in rejected] == ["image/png", "HTTP 404"]
    assert not outcome.is_bad


def test_declared_charset_and_brotli(read):
    body = brotli.compress(f"<p>{FRENCH[1]}</p>".encode("iso-8859-15"))
    kind, headers = "text/html; charset=ISO-8859-15", [("Content-Encoding", "br")]
    record = crawls.response("http://a.test/", body, kind, headers=headers)
    assert texts(read(record, lang="fr")[0]) == FRENCH[1:]
    mislabelled = f'<html><meta charset="iso-8859-1"><p>{FRENCH[1]}</p>'
    assert texts(read(mislabelled, lang="fr")[0]) == FRENCH[1:]


def test_wet_lines_are_not_joined(read):
    kept = read(crawls.conversion("http://a.test/", "Wind farms\nhome\nabout us"))[0]
    assert texts(kept) == ["Wind farms", "home", "about us"]


@pytest.mark.parametrize("zipped", [True, False])
def test_an_archive_cut_anywhere_says_so(read, zipped):
    records = responses(3, gzip=zipped)
    for cut in range(3, len(records[2]) - 10, 23):
        kept, _, outcome = read(records[0] + records[1] + records[2][:cut])
        assert texts(kept) == ENGLISH[:2]
        assert outcome.is_bad


def test_a_corrupt_member_costs_only_itself(read):
    records = responses(5)
    for at in range(12, len(records[2]) - 20, 17):
        broken = records[2][:at] + b"\xff" * 8 + records[2][at + 8 :]
        kept, rejected, _ = read(b"".join([*records[:2], broken, *records[3:]]))
        assert texts(kept) == ENGLISH[:2] + ENGLISH[3:5]
        assert reasons(rejected) == ["bad record"]
        assert texts(read(broken + records[0], "a.warc.gz")[0]) == ENGLISH[:1]


@pytest.mark.parametrize("length", [b"Content-Length: 70", b"Content-Length: many", b"X: 1"])
def test_a_wrong_length_costs_only_its_record(read, length):
    records = responses(3, gzip=False)
    records[1] = re.sub(rb"Content-Length: \d+", length, records[1])
    kept, rejected, _ = read(b"".join(records))
    assert (texts(kept), reasons(rejected)) == ([ENGLISH[0], ENGLISH[2]], ["bad record"])


def test_real_archives(read, shared_data):
    for name in ("whirlwind.warc.gz", "whirlwind.warc.wet.gz"):
        kept, rejected, outcome = read((shared_data / "crawl" / name).read_bytes())
        assert {row.source for row in kept + rejected} == {"https://an.wikipedia.org/wiki/Escopete"}
        assert not outcome.is_bad
        assert outcome.characters.get("en", 0) < 0.1 * sum(outcome.characters.values())


def test_json_lines(read):
    rows = [{"Text": "One.\n\nTwo \ud83d.", "url": "http://a.test/"}, {"text": None}, {"id": 1}, 7]
    data = "\n".join([*map(json.dumps, rows), '{"text": "cut', "", '{"text": "Three."},'])
    kept, rejected, _ = read(data)
    assert texts(kept) == ["One.", "Two ?.", "Three."]
    assert kept[0].source == "http://a.test/"
    assert kept[2].source.endswith("/file")
    assert [(row.record, row.reason) for row in rejected] == [
        (2, "no text"),
        *((record, "bad record") for record in (3, 4, 5)),
    ]


def test_json_array_with_nested_columns(read):
    data = json.dumps([{"page": {"body": text}} for text in ENGLISH[:3]], indent=2)
    assert texts(read(data, "export.jsonl", text_column="page.body")[0]) == ENGLISH[:3]


def test_parquet(read, tmp_path):
    table = pa.table({"content": ENGLISH, "url": [f"http://a.test/{n}" for n in range(60)]})
    pq.write_table(table, tmp_path / "rows", row_group_size=7)
    data = (tmp_path / "rows").read_bytes()
    kept = read(data, text_column="content")[0]
    assert (texts(kept), [row.source for row in kept]) == tuple(table.to_pydict().values())
    assert "set corpus.text_column to one of content, url" in read(data)[2].problem
    assert reasons(read(data[:-50])[1]) == ["damaged file"]


@pytest.mark.parametrize("name", ["rows", "rows.parquet", "rows.parquet.gz"])
def test_compressed_parquet(read, tmp_path, name):
    lines = [f"The rotor {random.Random(n).getrandbits(200)} turns." for n in range(6000)]
    pq.write_table(pa.table({"text": lines}), tmp_path / "bare", compression="none")
    assert texts(read(gzip.compress((tmp_path / "bare").read_bytes()), name)[0]) == lines


def test_a_source_holds_no_secret(read):
    url = "https://bob:pw@a.test/a?X-Amz-Signature=s&id=1&access_token=s"
    kept, rejected, _ = read(
        crawls.conversion(url, "Wind.") + crawls.response(url, "", "image/png")
    )
    assert [row.source for row in kept + rejected] == ["https://a.test/a?id=1"] * 2


def test_conllu(read):
    rows = [
        "# newdoc id = http://a.test/1",
        "1 Pales pale NOUN",
        "2-3 du _ _",
        "2 de de ADP",
        "3 le le DET",
        "4 rotor rotor NOUN",
        "5 zorblaux zorblal ADJ",
        "",
        "1 broken",
    ]
    lines = [row.replace(" ", "\t") + "\t_" * 6 if row[:1].isdigit() else row for row in rows]
    (kept,), rejected, _ = read("\n".join(lines), lang="fr")
    assert (kept.source, kept.text) == ("http://a.test/1", "Pales du rotor zorblaux")
    keys = analyse_text("Pales du rotor zorblal", "fr")[1]
    assert analyse_row(kept.text, kept.lemmatised, "fr") == (analyse_text(kept.text, "fr")[0], keys)
    assert reasons(rejected) == ["bad record"]


def test_a_record_over_the_limit_costs_only_itself(read):
    huge = "word " * 250_000
    first, last = responses(2)
    lines = "\n".join(json.dumps({"text": text}) for text in (ENGLISH[0], huge, ENGLISH[1]))
    for data in (lines, first + crawls.response("http://a.test/", huge) + last):
        kept, rejected, _ = read(data, max_record_mb=1)
        assert (texts(kept), reasons(rejected)) == (ENGLISH[:2], ["record too large"])


@pytest.mark.parametrize(
    "start",
    [b"", b'{"text": "a"}\n{"text": "', b"WARC/1.0\r\nContent-Length: 99999999999\r\n\r\n"],
    ids=["text", "json", "warc"],
)
def test_endless_decompression_is_given_up(read, start):
    four_gigabytes = bz2.compress(start) + bz2.compress(b"a" * (4 << 20)) * 1000
    read("The dictionary is loaded before memory is measured.")
    tracemalloc.start()
    _, rejected, _ = read(four_gigabytes, max_record_mb=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rejected[-1].detail == "it expands over 100 times"
    assert peak < 50 << 20


def test_bad_share(read):
    whole = b"".join(responses(10))
    good, cut, junk = (read(data, "a.warc.gz")[2] for data in (whole, whole[:-200], whole[9:]))
    assert bad_share([good, cut]) == 0
    assert bad_share([good, cut, cut, cut]) == 0.5
    assert bad_share([good, junk]) == pytest.approx(0.5, abs=0.01)
    assert bad_share([read('{"text": "a"}\n' * 3 + "{")[2]]) == 0.25


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n".join(samples.french(200)), "The corpus is in French.*--lang fr"),
        ("Too few words.", "too small: 3 words"),
        ("%PDF-1.4", r"Skipped: .*a \(binary file\)"),
        ('{"body": "Some words."}', "100% of the input is bad.*one of body"),
    ],
    ids=range(4),
)
def test_refused_before_spark(tmp_path, text, message):
    (tmp_path / "a").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        preview(list_files([tmp_path], "/nowhere"), "en", CorpusConfig())
