"""The report, in a real browser."""

import json
import shutil

import pytest
import samples
from made_runs import HOSTILE, WIND, Pair, concepts, publish, read_decisions, write_decisions
from playwright.sync_api import expect, sync_playwright
from validators import together

import mwtsyn_spark
from mwtsyn_spark.commands.export import FORMATS
from mwtsyn_spark.thesaurus.printing import printable

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a run's report offline. Any error or request on the page fails the test."""
    context, faults = browser.new_context(offline=True), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda message: faults.append(message.text))
    context.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))

    def opened(run):
        file = tmp_path / f"{run.manifest['run_id']}.html"
        mwtsyn_spark.report(run.output, file)
        page = context.new_page()
        page.goto(file.as_uri())
        page.locator("#entry h2").wait_for()
        return page

    yield opened
    context.close()
    assert faults == []


def search(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def download(page, file):
    with page.expect_download() as started:
        page.keyboard.press("d")
    started.value.save_as(file)
    return file


def decided(file):
    return {(d.term, d.candidate, d.decision) for d in read_decisions(file, "en")}


def test_a_pair_shows_its_evidence_and_both_terms_in_use(show, tmp_path):
    page = show(publish(tmp_path / "out"))
    pair = page.locator("li[aria-current=true]")
    for text in ("wind park", "synonym", "95%", "similar contexts", WIND[0].evidence):
        expect(pair).to_contain_text(text)
    expect(pair.locator("mark")).to_have_text(["wind farm", "wind park"] * 2)
    left, right = (quote.bounding_box() for quote in pair.locator("blockquote").all()[1:])
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"]
    expect(pair.locator("a").first).to_have_attribute("href", "https://example.org/page")


def test_search_and_filters(show, tmp_path):
    page = show(publish(tmp_path / "out"))
    listed, candidates = page.locator("#terms b"), page.locator(".candidate b")
    search(page, "Wind-Farms")
    expect(listed).to_have_text(["wind farm"])
    search(page, "sound")
    expect(listed).to_have_text(["noise level"])
    expect(page.locator("#entry")).to_contain_text("no confident synonym")
    search(page, "radar")  # its letters are keys too
    expect(page.locator("#entry h2")).to_have_text("Nothing to show")
    expect(page.locator("#tally")).to_have_text("0 accepted0 rejected")
    page.get_by_label("Search").clear()
    page.get_by_label("Confidence").select_option("90")
    expect(listed).to_have_text(["wind farm", "vertical axis turbine"])
    page.get_by_label("Relation").select_option("acronym")
    expect(candidates).to_have_text(["VAWT"])
    page.reload()
    expect(candidates).to_have_text(["VAWT"])


def test_decisions_survive_a_reload_and_meet_the_stored_ones(show, tmp_path):
    rows = "rotor blade,rotor vane,reject", "rotor blade,sail,accept"
    page = show(publish(tmp_path / "out", decisions=write_decisions(tmp_path / "d.csv", *rows)))
    page.keyboard.type("ra")
    page.reload()
    expect(page.locator("li.rejected b")).to_have_text(["wind park"])
    expect(page.locator("li.accepted b")).to_have_text(["wind plant"])
    search(page, "sail")
    page.keyboard.press("u")
    file = download(page, tmp_path / "download.csv")
    assert decided(file) == {
        ("wind farm", "wind park", "rejected"),
        ("wind farm", "wind plant", "accepted"),
        ("rotor blade", "rotor vane", "rejected"),
        ("rotor blade", "sail", "undecided"),
    }
    expect(page.locator("#tally")).to_contain_text("3 not yet in a run")

    publish(tmp_path / "out", decisions=file)
    overturned = write_decisions(tmp_path / "d.csv", "wind farm,wind park,accept")
    later = show(publish(tmp_path / "out", decisions=overturned))
    expect(later.locator("#tally")).to_have_text("2 accepted1 rejected")


def test_a_slip_that_is_taken_back_withdraws_nobodys_decision(show, tmp_path):
    stored = write_decisions(tmp_path / "d.csv", "wind farm,wind park,accept")
    page = show(publish(tmp_path / "out", decisions=stored))
    page.keyboard.type("rku")  # on a colleague's decision
    page.keyboard.type("ru")
    page.keyboard.type("au")  # which changed nothing, so there is nothing to take back
    page.keyboard.type("jak")
    page.reload()
    page.locator("li.accepted", has_text="wind plant").wait_for()
    page.keyboard.type("ju")  # on a pair that a colleague may be deciding elsewhere
    assert decided(download(page, tmp_path / "1.csv")) == {("wind farm", "wind park", "accepted")}

    page.keyboard.type("rk")
    download(page, tmp_path / "2.csv")
    page.keyboard.type("u")  # that file may be in a run by now
    assert ("wind farm", "wind plant", "undecided") in decided(download(page, tmp_path / "3.csv"))


def test_a_new_project_at_the_same_path_inherits_nothing(show, tmp_path):
    show(publish(tmp_path / "out")).keyboard.press("a")
    expect(show(publish(tmp_path / "out", WIND[:2])).locator("#tally")).to_contain_text(
        "1 accepted"
    )
    shutil.rmtree(tmp_path / "out")
    expect(show(publish(tmp_path / "out")).locator("#tally")).to_have_text("0 accepted0 rejected")


def test_what_is_new_since_the_last_run(show, tmp_path):
    expect(show(publish(tmp_path / "out")).get_by_label("New since")).to_be_hidden()
    grown = [*WIND[:-1], Pair("noise level", "sound level", 0.8), Pair("rotor blade", "sail", 0.2)]
    page = show(publish(tmp_path / "out", grown))
    page.get_by_label("New since").check()
    expect(page.locator("#found")).to_have_text("2 terms, 2 pairs")
    page.get_by_role("button", name="Run").click()
    news = page.locator("section", has_text="New since the last run").locator("td")
    expect(news).to_have_text(["noise level", "sound level", "80%", "rotor blade", "sail", "20%"])


def test_a_pair_is_confident_under_both_its_terms(show, tmp_path):
    page = show(publish(tmp_path / "out", [*WIND, Pair("sound level", "noise level", 0.81)]))
    search(page, "noise level")
    expect(page.locator(".sure")).to_have_text("70%")
    expect(page.locator("#entry")).not_to_contain_text("no confident synonym")


def test_two_tabs_keep_each_others_decisions(show, tmp_path):
    run = publish(tmp_path / "out")
    one, other = show(run), show(run)
    one.get_by_role("button", name="Accept").first.click()
    other.get_by_role("button", name="Reject").last.click()
    for page in (one, other):
        expect(page.locator("#tally")).to_contain_text("1 accepted1 rejected")


def test_corpus_text_stays_text(show, tmp_path):
    pairs = [Pair("plain term", text, evidence=text) for text in HOSTILE]
    source = "javascript:document.title='https:'"
    page = show(publish(tmp_path / "out", pairs, sentence=" ".join(HOSTILE), source=source))
    for text in map(printable, HOSTILE):
        expect(page.locator(".both")).to_contain_text(text)
        expect(page.locator("#entry a, #entry img, #entry script")).to_have_count(0)
        page.keyboard.press("a")
    assert page.title() == "out · mwtsyn"
    file = download(page, tmp_path / "d.csv")
    assert decided(file) == {("plain term", printable(text), "accepted") for text in HOSTILE}
    assert '"\'=SUM(A1)"' in file.read_text("utf-8")


def test_a_long_list_draws_only_what_is_in_view(show, tmp_path):
    pairs = [Pair(f"term x{at}", f"name x{at}", 1 - at / 2000) for at in range(1500)]
    page = show(publish(tmp_path / "out", pairs))
    assert page.locator("#terms b").count() < 30
    page.locator("#scroller").evaluate("list => list.scrollTop = list.scrollHeight")
    page.get_by_text("term x1499").click()
    expect(page.locator("blockquote").last).to_contain_text("We saw the name x1499 there.")


def test_the_run_tab_has_the_metrics_and_the_grid(show, english_run, tmp_path):
    out = shutil.copytree(english_run.output, tmp_path / "out", symlinks=True)
    (out / "plot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="77" height="9"/>')
    (out / "grid.json").write_text(json.dumps({"format_version": 1, "plot": "plot.svg"}))
    page = show(type(english_run).open(out))
    expect(page.locator("#entry")).to_contain_text("full-comp-sg gives no confidence")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#overview")).to_contain_text(
        f"{english_run.manifest['counts']['words']:,}"
    )
    score = english_run.read("metrics")["map"][0].as_py()
    expect(page.get_by_role("row", name="full-comp-sg").first).to_contain_text(f"{score:.1f}")
    expect(page.locator("#overview img")).to_have_js_property("naturalWidth", 77)


def test_every_export_honours_a_review_after_the_corpus_grows(show, spark, tmp_path):
    sentences, out = samples.english(1500), tmp_path / "out"
    accepted, rejected = ("rotor blade", "rotor vane"), ("wind farm", "wind park")
    (tmp_path / "queries.txt").write_text("wind farm\nrotor blade\n")
    options = {"queries": tmp_path / "queries.txt", "methods": "full-comp-sg", "top": 100}
    options |= {"settings": samples.QUICK, "spark": spark}
    corpus = samples.write_corpus(tmp_path / "corpus", sentences[:1000])
    # The pair to reject starts out in the exports, whatever the ranker makes of it.
    earlier = write_decisions(tmp_path / "earlier.csv", "wind farm,wind park,accept")
    run = mwtsyn_spark.run(corpus, out, decisions=earlier, **options)
    assert list(map(set, concepts(run).values())) == [set(rejected)]

    page = show(run)
    for (term, candidate), key in ((accepted, "a"), (rejected, "r")):
        search(page, term)
        expect(page.locator("#entry h2")).to_have_text(term)
        page.locator(".candidate").get_by_text(candidate, exact=True).click()
        page.keyboard.press(key)
    mwtsyn_spark.run(corpus, out, decisions=download(page, tmp_path / "d.csv"), **options)

    samples.write_corpus(corpus / "more", sentences[1000:])
    grown = mwtsyn_spark.run(corpus, out, **options)
    assert grown.manifest["counts"]["words"] > run.manifest["counts"]["words"]
    for format in FORMATS:
        mwtsyn_spark.export(out, format, file := tmp_path / f"export.{format}")
        assert together(file, *accepted), format
        assert not together(file, *rejected), format
