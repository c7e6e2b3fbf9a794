"""What a finished run tells its user."""

import shlex
from collections.abc import Iterator

import pyarrow.compute as pc

from mwtsyn_spark.io import locations
from mwtsyn_spark.io.masking import public
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.printing import training_note

_SHOWN_QUERIES, _SHOWN_CANDIDATES = 5, 3


def describe(run: Run) -> str:
    if run.overtaken:
        return (
            f"Not published: run {run.id} was made the latest by a command that started later. "
            "Any decisions given are stored, and exports and the next run use them."
        )
    if run.unchanged:
        idle = f"Nothing has changed since run {run.id}, which is still the latest."
        return "\n".join([idle, *_bad_files(run), *_metrics(run), _where(run)[0]])
    sections = (_corpus(run) + _thesaurus(run), _results(run), _metrics(run), _where(run))
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in sorted(counts.items())) or "nothing"


def _corpus(run: Run) -> list[str]:
    counts, settings = run.manifest["counts"], run.manifest["settings"]
    lines = [
        f"Read     {counts['files']:,} files, {counts['sentences']:,} sentences, "
        f"{counts['words']:,} words",
    ]
    if counts["files_read"] < counts["files"]:
        lines.append(f"         New or changed files: {counts['files_read']:,}")
    lines += [
        f"Dropped  {_tally(counts['dropped'])}",
        *_bad_files(run),
        f"Terms    {counts['terms']:,} with a frequency of {counts['frequency_floor']} or more, "
        f"{counts['multiword_terms']:,} of them multi-word",
    ]
    lines += [f"         {line}" for line in _limits(run)]
    chosen = ""
    if "queries" not in run.manifest["inputs"]:
        best = min(settings["ranking"]["max_queries"], counts["multiword_terms"])
        chosen = f" (the best {best:,} of {counts['multiword_terms']:,} multi-word terms"
        chosen += ", and the reference list's)" if "references" in run.manifest["inputs"] else ")"
    return [*lines, f"Queries  {_tally(counts['queries'])}{chosen}"]


def _limits(run: Run) -> Iterator[str]:
    """The floors that had to rise to keep memory bounded."""
    counts, settings = run.manifest["counts"], run.manifest["settings"]
    if counts["frequency_floor"] > counts["wanted_frequency_floor"]:
        yield (
            f"The floor rose from {counts['wanted_frequency_floor']} to stay within "
            f"terms.max_terms = {settings['terms']['max_terms']:,}."
        )
    if counts["rare_words"]:
        yield (
            f"Words seen under {counts['word_floor']} times are left out: "
            f"{counts['rare_words']:,} occurrences (vocabulary.max_words)."
        )
    for kind, floor in run.manifest.get("fusion", {}).get("pattern_floors", {}).items():
        if floor > 1:
            yield f"The floor of {kind} patterns rose to {floor} (ranking.max_patterns)."
    if (floor := run.manifest.get("context_floor", 1)) > 1:
        yield f"Context vectors leave out pairs seen under {floor} times (contexts.max_pairs)."


def _thesaurus(run: Run) -> list[str]:
    facts = run.manifest["thesaurus"]
    line = f"Concepts {facts['concepts']:,}"
    if facts["accepted"] or facts["rejected"]:
        line += f" (pairs accepted: {facts['accepted']:,}, rejected: {facts['rejected']:,})"
    return [line]


def _bad_files(run: Run) -> list[str]:
    counts = run.manifest["counts"]
    lines = [f"Bad      {file} ({problem})" for file, problem in counts["worst_files"].items()][:5]
    if more := counts["bad_files"] - len(lines):
        lines.append(f"         and {more:,} more files: see the rejected table")
    return lines


def _results(run: Run) -> list[str]:
    """The first queries that have a confident synonym, or failing that any answer."""
    settings = run.manifest["settings"]
    wanted = pc.field("method") == settings["ranking"]["methods"][0]
    wanted &= pc.field("rank") <= _SHOWN_CANDIDATES
    best = run.read("candidates", ["query", "candidate", "rank", "confidence"], wanted)
    best = best.filter(pc.field("confidence") >= settings["thesaurus"]["min_confidence"]) or best
    if not best:
        return []
    asked = run.read("queries", ["query"])["query"]
    shown = asked.filter(pc.is_in(asked, best["query"]))[:_SHOWN_QUERIES]
    rows = best.filter(pc.field("query").isin(shown)).sort_by("rank").to_pylist()
    return [
        f"  {query}: {', '.join(row['candidate'] for row in rows if row['query'] == query)}"
        for query in shown.to_pylist()
    ]


def _metrics(run: Run) -> list[str]:
    rows = run.read("metrics").to_pylist() if "metrics" in run.manifest["tables"] else []
    return [
        f"MAP {row['map']:5.1f} ({row['map_low']:.1f}-{row['map_high']:.1f})  {row['method']}, "
        f"{row['protocol']} protocol, {row['queries']:,} queries"
        + (f". {note}" if (note := training_note(row)) else "")
        for row in rows
    ]


def _where(run: Run) -> list[str]:
    output = public(run.output)
    place = f"{output}/latest/" if locations.is_local(run.output) else f"see {output}/latest.json"
    return [
        f"Tables   {place} ({', '.join(run.manifest['tables'])})",
        f"Done in {run.manifest['timings']['total']:.0f} s. "
        f"Next: mwtsyn lookup {shlex.quote(output)} TERM",
    ]
