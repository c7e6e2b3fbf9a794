"""How many of a clean corpus's best terms survive when it arrives as a dirty crawl.

    python benchmarks/dirty_crawl.py DATA/en-wind/corpus DATA/fr-wind/corpus

The English text becomes pages with menus and footers, marked up as such on only half of the
sites. 30% of the pages are duplicates, half of them with an added line. There are French pages
too, and the last of the five archives is cut short.
"""

import io
import random
import sys
import tempfile
from html import escape
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from mwtsyn_spark.config import load
from mwtsyn_spark.spark.session import start
from mwtsyn_spark.stages.jobs import open_stages
from mwtsyn_spark.text.paragraphs import paragraphs
from mwtsyn_spark.text.words import lexicon

MENU = ["Customer portal", "Career openings", "Press room", "Newsletter signup", "Gift cards"]
FOOTER = ["Privacy policy", "Cookie preferences", "Legal notice", "All rights reserved"]
TOP, PAGE_CHARACTERS, ARCHIVES = 500, 6000, 5


def pages(folder: str, lang: str) -> list[list[str]]:
    found: list[list[str]] = []
    for file in sorted(Path(folder).iterdir()):
        found.append([])
        for paragraph in paragraphs(file.read_text("utf-8").splitlines(), lexicon(lang)):
            if sum(map(len, found[-1])) > PAGE_CHARACTERS:
                found.append([])
            found[-1].append(paragraph)
    return found


def html(texts: list[str], site: int) -> bytes:
    menu = "".join(f'<li><a href="/{item}">{item}</a></li>' for item in MENU)
    body = "".join(f"<p>{escape(text)}</p>" for text in texts)
    footer = "".join(f"<p>{item}</p>" for item in FOOTER)
    top, bottom = ("nav", "footer") if site % 2 else ("div", "div")
    page = f"<html><body><{top}><ul>{menu}</ul></{top}>{body}<{bottom}>{footer}</{bottom}></body>"
    return page.encode()


def write_crawl(folder: Path, english: str, french: str) -> None:
    draw, originals = random.Random(0), pages(english, "en")
    copies = draw.choices(originals, k=len(originals) * 3 // 7)
    copies[::2] = [[*page, f"Printed on day {day}."] for day, page in enumerate(copies[::2])]
    crawl = originals + copies + pages(french, "fr")[: len(originals) // 4]
    draw.shuffle(crawl)
    for number in range(ARCHIVES):
        archive = io.BytesIO()
        writer = WARCWriter(archive)
        for at, page in enumerate(crawl[number::ARCHIVES]):
            writer.write_record(
                writer.create_warc_record(
                    f"http://site-{at % 10}.test/{number}/{at}",
                    "response",
                    io.BytesIO(html(page, at)),
                    http_headers=StatusAndHeaders(
                        "200 OK", [("Content-Type", "text/html")], "HTTP/1.1"
                    ),
                )
            )
        kept = int(archive.tell() * (0.9 if number == ARCHIVES - 1 else 1))
        (folder / f"{number}.warc.gz").write_bytes(archive.getvalue()[:kept])


def main(english: str, french: str) -> None:
    spark, best = start(), []
    with tempfile.TemporaryDirectory() as crawl, tempfile.TemporaryDirectory() as output:
        write_crawl(Path(crawl), english, french)
        for corpus in (english, crawl):
            with open_stages(corpus, output, "latest", load(None), spark) as stages:
                terms = stages.terms()
                best.append(set(terms.text.filter(terms.length > 1)[:TOP].to_pylist()))
                print("dropped:", stages.rejected().facts["reasons"])
    furniture = [term for term in best[1] if term.lower() in " | ".join(MENU + FOOTER).lower()]
    print(f"{len(best[0] & best[1]) / TOP:.1%} of the top {TOP} terms. Menu text: {furniture}")
    print("lost:", sorted(best[0] - best[1]), "\ngained:", sorted(best[1] - best[0]))
    spark.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
