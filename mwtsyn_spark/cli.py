"""The `mwtsyn` command. `jobs/` calls the same `main` under spark-submit."""

import argparse
import sys
import traceback
from collections.abc import Sequence
from functools import partial
from typing import Any

import mwtsyn_spark
from mwtsyn_spark.commands import terminal
from mwtsyn_spark.exports.formats import FORMATS
from mwtsyn_spark.io.errors import InputError, JobError
from mwtsyn_spark.io.masking import public
from mwtsyn_spark.languages.language import codes


def main(arguments: Sequence[str] | None = None) -> int:
    with terminal.masked_errors():
        options = vars(_parser().parse_args(arguments))
        verb = options.pop("verb")
        try:
            result = verb(**options)
            # What `lookup` prints is the corpus's, where a page's query is part of its address.
            terminal.show(result if verb is _lookup else public(result))
        except (InputError, JobError, OSError) as error:
            print(f"mwtsyn: {error}", file=sys.stderr)
            return 2 if isinstance(error, InputError) else 1
        except KeyboardInterrupt:
            return 1
        except Exception:
            traceback.print_exc()
            return 1
    return 0


# Each verb imports what it needs: those without Spark must start at once.
def _run(settings: list[tuple[str, str]], **options: Any) -> str:
    from mwtsyn_spark.commands.summary import summary

    return summary(mwtsyn_spark.run(settings=dict(settings), **options))


def _grid(settings: list[tuple[str, str]], **options: Any) -> str:
    from mwtsyn_spark.commands.grid_summary import summary

    return summary(mwtsyn_spark.grid(settings=dict(settings), **options))


def _train(settings: list[tuple[str, str]], **options: Any) -> str:
    return str(mwtsyn_spark.train(settings=dict(settings), **options))


def _rollback(**options: Any) -> str:
    from mwtsyn_spark.commands.rollback import describe, rollback

    return describe(rollback(**options))


def _lookup(**options: Any) -> str:
    from mwtsyn_spark.commands.lookup import describe, lookup

    return "\n\n".join(map(describe, lookup(**options)))


def _report(**options: Any) -> str:
    return str(mwtsyn_spark.report(**options))


def _export(**options: Any) -> str:
    return str(mwtsyn_spark.export(**options))


def _diff(runs: list[str], everything: bool, **options: Any) -> str:
    from mwtsyn_spark.commands.diff import describe, diff

    if len(runs) > 2:
        raise InputError("diff compares two runs: name at most two.")
    old, new = [*runs, None, None][:2]
    return describe(diff(old=old, new=new, **options), None if everything else 20)


class _Once(argparse.Action):
    """A second file would silently take the first one's place."""

    def __call__(self, parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        if getattr(options, self.dest) not in (None, value):
            parser.error(f"{flag} takes one file, and was given twice")
        setattr(options, self.dest, value)


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form section.key=value")
    return key.strip(), value.strip()


def _add_job_arguments(job: argparse.ArgumentParser) -> None:
    job.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, globs or URIs")
    job.add_argument("--output", required=True, metavar="OUT", help="folder for the tables")
    job.add_argument("--lang", type=str.lower, choices=codes(), help="default: en")
    _add_setting_arguments(job)


def _add_setting_arguments(job: argparse.ArgumentParser) -> None:
    job.add_argument("--config", action=_Once, metavar="FILE", help="settings, in TOML")
    job.add_argument(
        "--set",
        dest="settings",
        type=_setting,
        action="append",
        default=[],
        metavar="section.key=value",
        help="one setting; wins over --config",
    )
    for flag, name, text in (
        ("base-url", "URL", "what the lines of a path list are relative to"),
        ("text-column", "NAME", "of JSON Lines and Parquet; default: text"),
    ):
        setting = partial(lambda key, value: (key, value), f"corpus.{flag.replace('-', '_')}")
        job.add_argument(
            f"--{flag}", dest="settings", type=setting, action="append", metavar=name, help=text
        )


def _add_export_arguments(export: argparse.ArgumentParser) -> None:
    export.add_argument("--format", required=True, type=str.lower, choices=FORMATS)
    pairs = export.add_mutually_exclusive_group()
    pairs.add_argument("--min-confidence", type=float, metavar="P", help="default: the run's, 0.8")
    pairs.add_argument("--accepted-only", action="store_true", help="only what a person accepted")
    export.add_argument(
        "--top", type=int, metavar="K", help="csv, xlsx: also each term's best K; default: 5"
    )
    export.add_argument("--base-iri", metavar="IRI", help="skos: what concept IRIs start with")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mwtsyn", description=mwtsyn_spark.__doc__)
    verbs = parser.add_subparsers(required=True, metavar="COMMAND")

    run = verbs.add_parser("run", help="rank the synonyms of a corpus's terms")
    run.set_defaults(verb=_run)
    _add_job_arguments(run)
    run.add_argument(
        "--queries", action=_Once, metavar="FILE", help="one term a line; default: the best terms"
    )
    run.add_argument(
        "--references",
        action=_Once,
        metavar="FILE",
        help="term and synonym a line, to score against",
    )
    run.add_argument("--methods", metavar="NAME,...", help="default: fusion")
    run.add_argument("--top", type=int, metavar="K", help="candidates kept per query; default: 20")
    run.add_argument(
        "--decisions", action="append", metavar="FILE", help="accepted and rejected pairs, to keep"
    )

    grid = verbs.add_parser("grid", help="compare the paper's methods over a grid of models")
    grid.set_defaults(verb=_grid)
    _add_job_arguments(grid)
    grid.add_argument(
        "--references", action=_Once, required=True, metavar="FILE", help="term and synonym a line"
    )
    grid.add_argument("--methods", metavar="NAME,...", help="default: those of the paper's tables")

    train = verbs.add_parser("train", help="fit the default ranker to corpora with reference lists")
    train.set_defaults(verb=_train)
    train.add_argument("corpora", metavar="CORPORA.toml", help="names each corpus and its lists")
    train.add_argument("--output", required=True, metavar="OUT", help="folder for their tables")
    train.add_argument("--to", required=True, metavar="MODEL.json")
    _add_setting_arguments(train)

    lookup = verbs.add_parser("lookup", help="print a term's synonyms from a finished run")
    lookup.set_defaults(verb=_lookup)
    lookup.add_argument("output", metavar="OUT")
    lookup.add_argument("terms", nargs="+", metavar="TERM")

    report = verbs.add_parser("report", help="write a page on which to review a run's pairs")
    report.set_defaults(verb=_report)
    export = verbs.add_parser("export", help="write a run's synonyms for another program")
    export.set_defaults(verb=_export)
    for writer in (report, export):
        writer.add_argument("output", metavar="OUT")
        writer.add_argument("--to", required=True, metavar="FILE")
        writer.add_argument("--method", metavar="NAME", help="whose lists, if the run has several")
        writer.add_argument(
            "--decisions", action="append", metavar="FILE", help="applied over the stored decisions"
        )
    for reader in (lookup, report, export):
        reader.add_argument("--run", metavar="RUN", help="a kept run's id; default: the latest")
    for writer in (train, report, export):
        writer.add_argument("--force", action="store_true", help="replace a file that is not ours")
    _add_export_arguments(export)

    rollback = verbs.add_parser("rollback", help="make an earlier run the latest again")
    rollback.set_defaults(verb=_rollback)
    rollback.add_argument("output", metavar="OUT")
    rollback.add_argument(
        "run", nargs="?", metavar="RUN", help="default: the one before the latest"
    )

    diff = verbs.add_parser("diff", help="new, lost and moved synonyms between two runs")
    diff.set_defaults(verb=_diff)
    diff.add_argument("output", metavar="OUT")
    diff.add_argument("runs", nargs="*", metavar="RUN", help="old, then new; default: the last two")
    diff.add_argument("--top", type=int, metavar="K", help="only pairs in either run's first K")
    diff.add_argument("--all", dest="everything", action="store_true", help="default: 20 of each")
    return parser
