"""How good are the synonyms?"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from harness import ROOT, Bench, crawls, main, show
from pyspark.sql import SparkSession

import mwtsyn_spark
from mwtsyn_spark.arrays import Array
from mwtsyn_spark.commands.grid_summary import best_windows, describe
from mwtsyn_spark.commands.train import Corpus, prepare, read_corpora
from mwtsyn_spark.config import Config
from mwtsyn_spark.evaluation.examples import Lists, concepts, id_pairs
from mwtsyn_spark.evaluation.metrics import DEPTH, metrics
from mwtsyn_spark.evaluation.seen import seen_pairs
from mwtsyn_spark.fusion import knowledge, learning, model, model_files
from mwtsyn_spark.io import locations
from mwtsyn_spark.languages.language import Kind, language
from mwtsyn_spark.ranking import distribution, neighbours
from mwtsyn_spark.spark.session import start
from mwtsyn_spark.stages import fusion_stages
from mwtsyn_spark.stages.jobs import open_stages
from mwtsyn_spark.stages.methods import METHODS, choose
from mwtsyn_spark.stages.rankings import Rankings
from mwtsyn_spark.store.fingerprints import OWN_STAGES, code_version, fingerprint
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.terms.index import Terms
from mwtsyn_spark.text.lists import read_pairs, read_rows
from mwtsyn_spark.text.normaliser import normalise
from mwtsyn_spark.text.paragraphs import paragraphs
from mwtsyn_spark.text.words import lexicon
from mwtsyn_spark.thesaurus import wording
from mwtsyn_spark.thesaurus.decisions import Pair, pair

Splits = Iterator[tuple[pd.DataFrame, pd.DataFrame]]  # examples to score, and to train on
CORPORA, VERDICTS = ROOT / "training" / "corpora.toml", ROOT / "benchmarks" / "verdicts"
COMPOSED = ("full-comp-sg", "semi-comp-sg")
SMALL_SETS = ("en-wind", "fr-wind", "en-breast-cancer", "fr-breast-cancer")
SMALL_LISTS = {name: (name, "synonyms.tsv") for name in SMALL_SETS}
SMALL_LISTS["en-wind, variable length"] = "en-wind", "variable-length.tsv"
# Patterns over the names that `make features` lists.
ABLATIONS = {
    "text patterns": "cue_|naming|named|shared_gloss|coordinated|opposed|alternative",
    "term contexts": "context|nearby_words|adjacent_words|paragraphs",
    "the words that differ": "(lost|gained)_(?!words)|swap_|beyond_shared",
    "termhood": "termhood|left_|right_|head_|candidate_modifier_|cohesion|verb_like",
}
MENU = ["Customer portal", "Career openings", "Press room", "Newsletter signup", "Gift cards"]
FOOTER = ["Privacy policy", "Cookie preferences", "Legal notice", "All rights reserved"]


def fusion(bench: Bench) -> None:
    """MAP of the default ranker, always from a model that has not seen what it scores."""
    spark, corpora, work = start(1 << 25), read_corpora(CORPORA), bench.work / "training"
    tables, lists = prepare(corpora, work, bench.config(), spark)
    concept = concepts(lists)
    figures = {n: baselines(bench, c, lists[n], work / n, spark) for n, c in corpora.items()}

    def record(row: str, ranked: pd.DataFrame, pairs_of: Callable | None = None) -> None:
        for name, some in ranked.groupby("corpus", sort=False):
            pairs = pairs_of(lists[name], name[:2]) if pairs_of else id_pairs(lists[name].synonyms)
            figures[name][row] = mean_ap(some, pairs)

    def record_variants(row: str, ranked: dict[str, pd.DataFrame]) -> pd.DataFrame:
        """Gives each corpus as ranked by default: with the encoder, if its language has one."""
        has_encoder = ranked["corpus"]["corpus"].isin(ranked["encoder"]["corpus"].unique())
        default = pd.concat([ranked["encoder"], ranked["corpus"][~has_encoder]], ignore_index=True)
        record(row, default)
        record(f"{row}, corpus only", ranked["corpus"])
        return default

    def cross_validate(row: str, split: Callable[..., Splits]) -> pd.DataFrame:
        parts = {v: [refit(*two) for two in split(table, concept)] for v, table in tables.items()}
        return record_variants(row, {v: pd.concat(p, ignore_index=True) for v, p in parts.items()})

    ranked = cross_validate("`fusion`, new terms", by_concept)
    record("pairs with no word in common", ranked, with_no_common_word)
    shown = ranked.groupby(["corpus", "query_id"]).head(bench.config().ranking.top)
    for row, some in {"acronym lists": ranked, "the same within `--top`": shown}.items():
        record(row, some[some["relation"] == "acronym"], lambda own, _: id_pairs(own.acronyms))
    cross_validate("`fusion`, new domain", by_domain)
    _, (agriculture, medicine) = by_domain(tables["encoder"], concept)
    for kind, pattern in ABLATIONS.items():
        without = list(medicine.filter(regex=pattern))
        record(f"the same without features of {kind}", refit(agriculture, medicine, without))
    show("MAP", pd.DataFrame(figures, dtype=object).to_dict("index"))

    # One model serves all the small lists, with their concepts removed.
    figures, small = {}, defaultdict(list)
    for name, (folder, file) in SMALL_LISTS.items():
        listed = str(bench.data / folder / file)
        corpus = Corpus(input=str(bench.corpus(folder)), references=listed, lang=folder[:2])
        examples, matched = prepare({folder: corpus}, work, bench.config(), spark)
        lists[name] = matched[folder]
        figures[name] = baselines(bench, corpus, lists[name], work / folder, spark)
        for variant, table in examples.items():
            small[variant].append(table.assign(corpus=name))
    terms = np.concatenate([id_pairs(lists[name].synonyms).ravel() for name in SMALL_LISTS])
    trained = {variant: apart(table, concept, terms) for variant, table in tables.items()}
    scored = {v: refit(pd.concat(some, ignore_index=True), trained[v]) for v, some in small.items()}
    record("pairs with no word in common", record_variants("`fusion`", scored), with_no_common_word)
    show("MAP", pd.DataFrame(figures, dtype=object).to_dict("index"))


def mean_ap(ranked: pd.DataFrame, pairs: Array) -> float:
    """No listed term is left out of the mean."""
    rank = ranked.groupby("query_id")["score"].rank(ascending=False, method="first")
    listed = ranked.set_index(["query_id", "candidate_id"]).index.isin(list(map(tuple, pairs)))
    best = rank[listed & (rank <= DEPTH)].groupby(ranked["query_id"]).min()
    return 100 * (1 / best).sum() / len(np.unique(pairs[:, 0])) if len(pairs) else np.nan


def with_no_common_word(lists: Lists, lang: str) -> Array:
    def content(text: str) -> set[str]:
        return {k for k in normalise(text, lang).keys if language(lang).kind(k) <= Kind.NUMBER}

    words = (map(content, side.text.to_pylist()) for side in vars(lists.synonyms).values())
    return id_pairs(lists.synonyms)[list(map(set.isdisjoint, *words))]


def refit(table: pd.DataFrame, training: pd.DataFrame, without: Sequence[str] = ()) -> pd.DataFrame:
    """The first DEPTH candidates of each shortlist, by a model fitted to `training`."""
    trees, evidence = learning.fit(training, without), learning.evidence_of(table)
    candidates = table["candidate_id"].to_numpy()
    rows, score, sure = trees.rank(learning.groups(table), candidates, evidence, DEPTH)
    best = table.iloc[rows][["corpus", "query_id", "candidate_id"]].reset_index(drop=True)
    return best.assign(score=score, relation=trees.relations(model.take(evidence, rows), sure))


def by_concept(table: pd.DataFrame, concept: pd.Series, folds: int = 4) -> Splits:
    """A concept is in one fold in every corpus, so overlapping lists cannot leak."""
    fold = table["query_id"].map(concept) % folds
    return ((table[fold == k], table[fold != k]) for k in range(folds))


def by_domain(table: pd.DataFrame, concept: pd.Series) -> Splits:
    """Medicine is scored first, and then agriculture."""
    for domain in (table["corpus"] != "en-agri", table["corpus"] == "en-agri"):
        scored = table[domain & table["listed"]]
        yield scored, apart(table[~domain], concept, scored["query_id"])


def apart(table: pd.DataFrame, concept: pd.Series, term_ids: Array) -> pd.DataFrame:
    """The examples whose query is none of these terms, and shares no concept with one."""
    kindred = table["query_id"].map(concept).isin(concept.reindex(term_ids).dropna())
    return table[~kindred & ~table["query_id"].isin(term_ids)]


def baselines(bench: Bench, corpus: Corpus, lists: Lists, work: Path, spark: SparkSession) -> dict:
    """On the same terms and the same default vectors."""
    queries, pairs = lists.synonyms.queries.by_id(), id_pairs(lists.synonyms)
    with open_stages(corpus.input, work, "train", bench.config(corpus.lang), spark) as stages:
        terms, depth = stages.terms(), np.full(len(queries), DEPTH)
        rankers = {f"`{name}`": METHODS[name].maker(stages, queries)(terms) for name in COMPOSED}
        if fusion_stages.encoder(stages):
            space = knowledge.Space(terms, fusion_stages.knowledge(stages, queries))

            def by_encoder(asked: Terms, k: int) -> neighbours.Scored:
                vectors = space.describe_queries(asked).dense["encoder"]
                found = neighbours.nearest(vectors, space.pool.dense["encoder"], k)
                return found._replace(candidate=space.pool.row[found.candidate])

            rankers["The encoder alone"] = by_encoder
        ranked = {n: distribution.rank_block(r, queries, terms, depth) for n, r in rankers.items()}
    maps = {name: mean_ap(table.to_pandas(), pairs) for name, table in ranked.items()}
    return {"Terms in the list": f"{len(queries):,}", **maps}


def held_out_model(bench: Bench) -> str:
    """A model file without en-pubmed's concepts. It is kept until the code behind it changes."""
    version = fingerprint(code_version(), code_version(*OWN_STAGES), bench.data)
    if not (file := bench.work / f"held-out-{version}.json").exists():
        # Default settings, so that each setting under study meets the same model.
        tables, lists = prepare(read_corpora(CORPORA), bench.work / "training", Config(), None)
        scored = np.unique(id_pairs(lists["en-pubmed"].synonyms))
        trees = learning.fit(apart(tables["encoder"], concepts(lists), scored))
        file.write_bytes(model_files.dumps({"encoder": trees}, "all but the concepts of en-pubmed"))
    return str(file)


def unseen(bench: Bench, sample: Path | None) -> None:
    """MAP, yield and precision of the shipped model, in domains that it has not seen."""
    spark, rows = start(1 << 25), {}
    for name in ("en-economics", "en-computing", "fr-law"):
        job, listed = (bench.corpus(name), bench.work / name), read_pairs(bench.synonyms(name))
        run = mwtsyn_spark.run(*job, lang=name[:2], settings=bench.settings, spark=spark)
        members = run.read("concepts").to_pandas()
        pairs = members.merge(members, on="concept_id").query("term_id_x < term_id_y")
        pairs = pairs.set_index(["term_id_x", "term_id_y"])[["term_x", "term_y"]].sort_index()
        # The list is ranked on that run's tables and not published, so its thesaurus stays whole.
        with open_stages(*job, "latest", bench.config(run.lang), spark) as stages:
            rankings = Rankings(stages, choose(["fusion", *COMPOSED]), [listed[0][0]], listed)
            ranks = {method: rankings.ranks(method) for method in rankings.methods}
            new = ~ranks["fusion"]["trained_on"].to_numpy()
            ids, trained = id_pairs(rankings.references())[new], rankings.trained_terms("fusion")
        maps = {method: metrics(some.filter(new))["map"] for method, some in ranks.items()}
        best, together = max(COMPOSED, key=maps.__getitem__), set(pairs.index)
        rows[name] = {
            "Pairs": f"{new.sum()} of {len(new)}",
            "MAP of `fusion`": maps["fusion"],
            "MAP of the better baseline": f"{maps[best]:.1f} (`{best}`)",
            "In the first 10": 100 * np.mean(ranks["fusion"]["rank"].to_numpy()[new] <= 10),
            "Yield": 100 * np.mean([a == b or pair(a, b) in together for a, b in ids]),
        } | precision(run, VERDICTS / f"{name}.tsv", together)
        if sample:
            # Spellings need no filter: they are one term, and so no pair.
            short = run.read("candidates", where=pc.field("relation") == "acronym").to_pydict()
            acronym = pairs.index.isin(set(map(pair, short["query_id"], short["candidate_id"])))
            learned = np.array(seen_pairs(pairs.to_numpy(), trained, run.lang), bool)
            wanted = pairs[~pairs.index.duplicated() & ~acronym & ~learned]
            drawn = wanted.sample(frac=1, random_state=0).head(100)
            sheet = drawn.to_csv(sep="\t", header=False, index=False)
            locations.write(sample / f"{name}.tsv", sheet.encode())
    show("Set", rows)


def precision(run: Run, sheet: Path, together: set[Pair]) -> dict[str, float]:
    """On the sheet's labelled pairs that still share a concept."""
    read = [cells for _, cells in read_rows(sheet) if any(cells[2:3])] if sheet.exists() else []
    if unknown := {cells[2] for cells in read} - {"synonym", "same", "different"}:
        raise SystemExit(f"{sheet}: {min(unknown)!r} is not synonym, same or different.")
    ids = wording.resolve(run, {text for cells in read for text in cells[:2]})
    verdicts = pd.Series([v for a, b, v, *_ in read if pair(ids[a], ids[b]) in together])
    same, right = 100 * (verdicts != "different").mean(), 100 * (verdicts == "synonym").mean()
    return {"Labelled": len(verdicts), "Same meaning": same, "Precision": right} if read else {}


def paper(bench: Bench) -> None:
    """The paper's grids, beside its published figures."""
    file = ROOT / "benchmarks" / "published.tsv"
    spark, published = start(), pd.read_csv(file, sep="\t", comment="#", index_col=0, dtype=str)
    for name, (folder, listed) in SMALL_LISTS.items():
        corpus, settings = bench.corpus(folder), {"grid.windows": "3", "grid.dimensions": "100"}
        if folder == "en-wind":
            corpus = corpus.with_name("lemmatised")
            settings = {} if name == folder else {"grid.methods": "full-comp-sg,full-comp-cbow"}
        grid = partial(mwtsyn_spark.grid, corpus, bench.work / "paper" / folder, lang=folder[:2])
        pairs, config = bench.data / folder / listed, ROOT / "conf" / "paper.toml"
        run = grid(references=pairs, config=config, settings=settings | bench.settings, spark=spark)
        rows = {}
        for label, line in best_windows(run).items():
            # The rows that the paper has for this list, or all of them if it has none.
            theirs = published[name].get(label, "-") if name in published else ""
            if theirs != "-":
                ours = {f"`{p}` protocol": grid_figure(line[p]) for p in ("paper", "open")}
                rows[label] = {"Published": theirs, **ours}
        print(f"## {name}\n\n{describe(run)}\n")
        show("Method", rows)


def grid_figure(row: dict[str, Any]) -> str:
    spread = "" if row["map_sd"] is None else f" ± {row['map_sd']:.1f}"
    window = f" w{row['window']}" if row["window"] else ""
    return f"{row['map']:.1f}{spread} ({row['map_low']:.0f}-{row['map_high']:.0f}){window}"


def crawl(bench: Bench) -> None:
    """How many of a clean corpus's 500 best terms survive when it arrives as a dirty crawl."""
    spark, best = start(), []
    with bench.scratch() as folder, bench.scratch() as output:
        write_crawl(folder, pages(bench, "en-wind"), pages(bench, "fr-wind"))
        for corpus in (bench.corpus("en-wind"), folder):
            with open_stages(corpus, output, "latest", bench.config(), spark) as stages:
                terms = stages.terms()
                best.append(set(terms.text.filter(terms.length > 1)[:500].to_pylist()))
    furniture = sum(term.lower() in " | ".join(MENU + FOOTER).lower() for term in best[1])
    kept = f"{len(best[0] & best[1]) / len(best[0]):.1%}"
    show("Corpus", {"en-wind": {"Best terms kept": kept, "Menu text among them": furniture}})


def pages(bench: Bench, name: str) -> list[list[str]]:
    found: list[list[str]] = []
    for file in sorted(bench.corpus(name).iterdir()):
        found.append([])
        for paragraph in paragraphs(file.read_text("utf-8").splitlines(), lexicon(name[:2])):
            if sum(map(len, found[-1])) > 6000:
                found.append([])
            found[-1].append(paragraph)
    return found


def write_crawl(folder: Path, english: list[list[str]], french: list[list[str]]) -> None:
    """30% of the English pages are copies, half of them with an added line."""
    draw, archives = random.Random(0), [b""] * 5
    copies = draw.choices(english, k=len(english) * 3 // 7)
    copies[::2] = [[*page, f"Printed on day {day}."] for day, page in enumerate(copies[::2])]
    draw.shuffle(mixed := english + copies + french[: len(english) // 4])
    menu = "".join(f'<li><a href="/{item}">{item}</a></li>' for item in MENU)
    for place, texts in enumerate(mixed):
        at, number = divmod(place, len(archives))
        body, footer = ("".join(f"<p>{escape(t)}</p>" for t in some) for some in (texts, FOOTER))
        # Only half of the sites mark up their menus and footers as such.
        top, end = ("nav", "footer") if at % 2 else ("div", "div")
        page = f"<html><body><{top}><ul>{menu}</ul></{top}>{body}<{end}>{footer}</{end}></body>"
        archives[number] += crawls.response(f"http://site-{at % 10}.test/{number}/{at}", page)
    archives[-1] = archives[-1][: int(0.9 * len(archives[-1]))]
    for number, archive in enumerate(archives):
        (folder / f"{number}.warc.gz").write_bytes(archive)


if __name__ == "__main__":
    sheets = {"type": Path, "metavar": "FOLDER", "help": "draw pairs for benchmarks/verdicts/"}
    main([fusion, unseen, paper, crawl], {"--sample": sheets})
