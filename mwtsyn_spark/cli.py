"""The `mwtsyn` command. `jobs/` calls the same `main` under spark-submit."""

import argparse
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stderr
from importlib import import_module
from typing import Any

import mwtsyn_spark
from mwtsyn_spark.commands import terminal
from mwtsyn_spark.exports.formats import FORMATS
from mwtsyn_spark.io.errors import InputError, JobError
from mwtsyn_spark.io.masking import public
from mwtsyn_spark.languages.language import codes


def main(arguments: Sequence[str] | None = None) -> int:
    with redirect_stderr(terminal.Masked(sys.stderr)):
        options = vars(_parser().parse_args(arguments))
        try:
            terminal.show(_perform(**options))
        except (InputError, JobError, OSError) as error:
            print(f"mwtsyn: {error}", file=sys.stderr)
            return 2 if isinstance(error, InputError) else 1
        except KeyboardInterrupt:
            return 1
        except Exception:
            traceback.print_exc()
            return 1
    return 0


def _perform(verb: str, **options: Any) -> str:
    """commands/VERB.py has the function VERB, and may have `describe` to print its result."""
    command = import_module(f"mwtsyn_spark.commands.{verb}")  # late, so that readers start at once
    shown = [options.pop("show_all")] if "show_all" in options else []
    text = getattr(command, "describe", str)(getattr(command, verb)(**options), *shown)
    # What `lookup` prints is the corpus's, where a page's query is part of its address.
    return str(text if verb == "lookup" else public(text))


class _Once(argparse.Action):
    """A second file would silently take the first one's place."""

    def __call__(self, parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        if getattr(options, self.dest) not in (None, value):
            parser.error(f"{flag} takes one file, and was given twice")
        setattr(options, self.dest, value)


class _Setting(argparse.Action):
    """`--set KEY=VALUE`, or a flag that stands for the key in its `const`."""

    def __call__(self, parser: Any, options: Any, text: Any, flag: str | None = None) -> None:
        key, equals, value = (f"{self.const}={text}" if self.const else text).partition("=")
        if not equals:
            parser.error(f"{text!r} is not of the form section.key=value")
        options.settings = (options.settings or {}) | {key.strip(): value.strip()}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mwtsyn", description=mwtsyn_spark.__doc__)
    verbs = parser.add_subparsers(dest="verb", required=True, metavar="COMMAND")
    run = verbs.add_parser("run", help="rank the synonyms of a corpus's terms")
    grid = verbs.add_parser("grid", help="compare the paper's methods over a grid of models")
    train = verbs.add_parser("train", help="fit the default ranker to corpora with reference lists")
    lookup = verbs.add_parser("lookup", help="print a term's synonyms from a finished run")
    report = verbs.add_parser("report", help="write a page on which to review a run's pairs")
    export = verbs.add_parser("export", help="write a run's synonyms for another program")
    rollback = verbs.add_parser("rollback", help="make an earlier run the latest again")
    diff = verbs.add_parser("diff", help="new, lost and moved synonyms between two runs")

    def add(to: list[Any], name: str, metavar: str | None, help: str, **more: Any) -> None:
        for verb in to:
            verb.add_argument(name, help=help, **({"metavar": metavar} if metavar else {}), **more)

    jobs, writers = [run, grid, train], [report, export]
    add([run, grid], "inputs", "INPUT", "files, folders, globs or URIs", nargs="+")
    add([train], "corpora", "CORPORA.toml", "names each corpus and its lists")
    add(jobs, "--output", "OUT", "folder for the tables", required=True)
    add([run, grid], "--lang", None, "default: en", type=str.lower, choices=codes())
    add([run], "--queries", "FILE", "one term a line; default: the best terms", action=_Once)
    add([run], "--references", "FILE", "term and synonym a line, to score against", action=_Once)
    add([grid], "--references", "FILE", "term and synonym a line", action=_Once, required=True)
    add([run], "--methods", "NAME,...", "default: fusion")
    add([grid], "--methods", "NAME,...", "default: those of the paper's tables")
    add([run], "--top", "K", "candidates kept per query; default: 20", type=int)
    add([run], "--decisions", "FILE", "accepted and rejected pairs, to keep", action="append")
    add(jobs, "--config", "FILE", "settings, in TOML", action=_Once)
    for name, metavar, help, key in (
        ("--set", "section.key=value", "one setting; wins over --config", None),
        ("--base-url", "URL", "what the lines of a path list are relative to", "corpus.base_url"),
        ("--text-column", "NAME", "of JSON Lines and Parquet; default: text", "corpus.text_column"),
    ):
        add(jobs, name, metavar, help, action=_Setting, dest="settings", const=key)

    add([lookup, *writers, rollback, diff], "output", "OUT", "the folder that runs were written to")
    add([lookup], "terms", "TERM", "in any case or inflection", nargs="+")
    add([rollback], "run", "RUN", "default: the one before the latest", nargs="?")
    add([diff], "old", "OLD", "a run's id; default: the one before the new", nargs="?")
    add([diff], "new", "NEW", "default: the latest", nargs="?")
    add([diff], "--top", "K", "only pairs in either run's first K", type=int)
    add([diff], "--all", None, "default: 20 of each", dest="show_all", action="store_true")
    add([lookup, *writers], "--run", "RUN", "a kept run's id; default: the latest")
    add([train, *writers], "--to", "FILE", "the file to write", required=True)
    add([train, *writers], "--force", None, "replace a file that is not ours", action="store_true")
    add(writers, "--method", "NAME", "whose lists, if the run has several")
    add(writers, "--decisions", "FILE", "applied over the stored decisions", action="append")
    add([export], "--format", None, "what to write", required=True, type=str.lower, choices=FORMATS)
    add([export], "--top", "K", "csv, xlsx: also each term's best K; default: 5", type=int)
    add([export], "--base-iri", "IRI", "skos: what concept IRIs start with")
    pairs = [export.add_mutually_exclusive_group()]
    add(pairs, "--min-confidence", "P", "default: the run's, 0.8", type=float)
    add(pairs, "--accepted-only", None, "only what a person accepted", action="store_true")
    return parser
