import base64
import random
import re

import pytest

from mwtsyn_spark.corpus.analysis import analyse_text
from mwtsyn_spark.io import masking
from mwtsyn_spark.io.locations import absolute


@pytest.mark.parametrize(
    ("uri", "shown"),
    [
        ("s3a://KEY:se/cr+et@bucket/a", "s3a://bucket/a"),
        ("https://token@host/a.gz?X-Amz-Signature=1&b=2", "https://host/a.gz"),
        ("Cannot read sftp://me:pw@host:22/a: no", "Cannot read sftp://host:22/a: no"),
        ("https://bob:p@ssw0rd@example.org/a.txt", "https://example.org/a.txt"),
        ("sftp://bob@example.org:p@ss@host/a@b", "sftp://host/a@b"),
        ("s3://AK:12/abc@bucket/x", "s3://bucket/x"),
        ("https://example.org/a?SECRET", "https://example.org/a"),
        ("No http://a.test/my list.txt?n=a b&sig=s, sorry", "No http://a.test/my list.txt, sorry"),
        ("https://h/l?sig=s, line 3: 'R&D=x' is odd", "https://h/l, line 3: 'R&D=x' is odd"),
        ("https://h/l?name=terms (1).txt&sig=s: 403", "https://h/l: 403"),
        ("https://h/l?as=attachment; filename=l'a/b.txt&X-Amz-Signature=s", "https://h/l"),
        ("https://h/l?n=a b&a.b=1&sig=s", "https://h/l"),
        ("http://bob:pass word@a.test/a", "http://a.test/a"),
        ("s3://bucket/part-?.txt", None),
        ("hdfs://host:8020/a@b", None),
        ("abfss://container@account/a", None),
        ("http://host:8080/@someone", None),
        ("/a/b:c@d?e=f", None),
    ],
)
def test_public(uri, shown):
    assert masking.public(uri) == (shown or uri)


@pytest.mark.parametrize(
    ("ending", "shown"),
    [
        ("?X-Amz-Signature=s&X-Amz-Date=s&access_token=s", ""),
        ("?sig=s&id=1&api_key=s&page=2&Password=s#top", "?id=1&page=2#top"),
        (";jsessionid=s?id=1&userKey=s#access_token=s", "?id=1"),
        ("?next=%2Fb%3Ftoken%3Ds&id=1", "?id=1"),
        ("?code=4f9a8b7c6d5e4f3a2b1c&docId=4f9a8b7c6d5e4f3a2b1c", "?docId=4f9a8b7c6d5e4f3a2b1c"),
        ("?oobCode=4f9a8b7c6d5e4f3a2b1c&sid=k3j2h1g4f5&code=AbCdEfGhIjKlMnOpQrSt", ""),
        ("?next=%2Fr%3Fcode%3D4f9a8b7c6d5e4f3a2b1c", ""),
        ("?c=wind-turbines-2024&code=ISO-9001-2015&k=wind+turbine+5mw", None),
        ("/ann@example.org/profile", "/***@***/profile"),
        ("/logo@2x.png?cidTexte=JORFTEXT000000886460&title=WindTurbineBladeDesign&sid=1", None),
        ("?keyword=key&design=1&monkey=2&author=a%20b&Rotor", None),
    ],
)
def test_public_page(ending, shown):
    expected = f"https://a.test/a{ending if shown is None else shown}"
    assert masking.public_page(f"https://bob:p@ss@a.test/a{ending}") == expected


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Ask ann.lee+wind@example.org.", "Ask ***@***."),
        ("Zoë <zoë.o'neil@énergie.fr>, 'bob@a.co.uk'", "Zoë <***@***>, '***@***'"),
        ("(mailto:ann@example.org?subject=x)", "(mailto:***@***?subject=x)"),
        ("See https://ann:pw@a.test/m?id=1&token=s3.", "See https://a.test/m?id=1."),
        ("Use postgres://root:pw@db:5432/wind now", "Use postgres://db:5432/wind now"),
        ("At a.test/reset?api_key=s3, or", "At a.test/reset, or"),
        ("https://a.test/u?to=ann%40example.org", "https://a.test/u"),
        ("https://a.test/hook/T0a1B2c3D4e5F6g7H8/x", "https://a.test/hook/***/x"),
        ("www.a.test/?c=123e4567-e89b-12d3-a456-426614174000", "www.a.test/"),
        ("https://a.test/r?authkey=a&sid=b&code=Ab-12_cd34Ef-56gh", "https://a.test/r"),
        ("https://a.test/H5N1_influenza_virus/AbstractQueuedSynchronizerBase.html", None),
        ("ann@3x.com", "***@***"),
        ("https://a.test/3NWFZ-D4SKP-4QUTB-WCUKO", "https://a.test/***"),
        ("_ann@example.org_", "***@***_"),
        ("https://a.test/wiki/Wind_Farms_of_Scotland_2010", None),
        ("P@10 at 5@7.5 m, R&D=1 and https://a.test/2024/wind-farm-report-12?page=2", None),
    ],
)
def test_public_text(text, shown):
    assert masking.public_text(text) == (shown or text)
    assert masking.public_text(shown or text) == (shown or text)


def test_an_address_is_masked_before_it_can_become_words():
    tokens, keys = analyse_text("Ask ann+wind@example.org, at ftp://ann:rotor@a.test now.", "en")
    assert not re.search("ann|wind|rotor", tokens + keys)
    assert analyse_text("Ask ann@example.org, now.", "en")[1].split() == ["ask", "#", "now", "."]


def test_a_url_longer_than_a_sentence_is_masked_whole():
    url = f"https://a.test/f?policy={'p-' * 600}&Signature=rotor"
    assert "rotor" not in analyse_text(f"Get it at {url} today.", "en")[0]


def test_random_tokens_are_masked():
    draw = random.Random(0)
    tokens = [base64.urlsafe_b64encode(draw.randbytes(18)).decode() for _ in range(2000)]
    kept = [token for token in tokens if token in masking.public_text(f"https://a.test/r/{token}")]
    assert len(kept) <= 10


def test_a_url_with_a_space_is_stored_without_its_signature():
    assert masking.public(absolute("http://a.test/my text?a b")) == "http://a.test/my%20text"
