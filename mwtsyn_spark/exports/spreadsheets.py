"""Pairs as CSV or xlsx, with an empty `decision` column to fill in."""

import csv
import io
import zipfile
from typing import Any

import pyarrow as pa
import xlsxwriter

from mwtsyn_spark.errors import InputError
from mwtsyn_spark.exports import seals
from mwtsyn_spark.exports.suggestions import suggestions
from mwtsyn_spark.thesaurus.decisions import ACCEPTED, Pair, pair
from mwtsyn_spark.thesaurus.printing import printable, short_source
from mwtsyn_spark.thesaurus.sheets import as_text
from mwtsyn_spark.thesaurus.terms import Term, read_terms
from mwtsyn_spark.thesaurus.thesaurus import SUGGESTED, Thesaurus

MAX_ROWS = 1_048_575

# With the width of each in a workbook.
COLUMNS = {
    "term": 32,
    "candidate": 32,
    "decision": 12,
    "status": 11,
    "relation": 11,
    "confidence": 13,
    "rank": 7,
    "score": 8,
    "term_frequency": 10,
    "candidate_frequency": 10,
    "reasons": 45,
    "evidence": 60,
    "evidence_source": 25,
    "term_example": 60,
    "candidate_example": 60,
    "status_since": 30,
}

Row = dict[str, Any]


def pairs(thesaurus: Thesaurus, method: str, top: int, accepted_only: bool) -> list[Row]:
    """Each pair once: the decided, the confident, and each term's best `top`."""
    listed = suggestions(thesaurus, method)
    keys = map(pair, listed["query_id"].to_pylist(), listed["candidate_id"].to_pylist())
    chosen: dict[Pair, int] = {}
    for at, (key, rank) in enumerate(zip(keys, listed["rank"].to_pylist(), strict=True)):
        status = thesaurus.status(key)
        if status == ACCEPTED or (not accepted_only and (status != SUGGESTED or rank <= top)):
            chosen.setdefault(key, at)
    if len(chosen) > MAX_ROWS:
        raise InputError(
            f"A spreadsheet holds {MAX_ROWS:,} rows, not {len(chosen):,}. Lower --top."
        )
    rows = listed.take(pa.array(chosen.values(), pa.int64())).to_pylist()
    names = {row[f"{side}_id"]: row[side] for row in rows for side in ("query", "candidate")}
    terms = read_terms(thesaurus.run, names)
    return [
        _row(row | _standing(thesaurus, key), terms[row["query_id"]], terms[row["candidate_id"]])
        for key, row in zip(chosen, rows, strict=True)
    ]


def _standing(thesaurus: Thesaurus, key: Pair) -> Row:
    # Stored decisions go in `status`, so that an old sheet handed back undoes no later decision.
    decision = thesaurus.decisions.get(key)
    since = decision and f"{decision.decided:%Y-%m-%dT%H:%M:%S.%fZ}"
    return {"status": thesaurus.status(key), "status_since": since}


def _row(row: Row, term: Term, candidate: Term) -> Row:
    cells = row | {
        "reasons": "; ".join(row["reasons"] or []),
        "evidence": row["evidence_sentence"],
        "evidence_source": short_source(row["evidence_source"] or ""),
    }
    for side, described in (("term", term), ("candidate", candidate)):
        cells[side] = described.text
        cells[f"{side}_frequency"] = described.frequency or None
        cells[f"{side}_example"] = described.examples[0]["sentence"] if described.examples else None
    return {name: _cell(cells.get(name)) for name in COLUMNS}


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return printable(value)
    return round(value, 3) if isinstance(value, float) else value


def to_csv(rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    # CSV has no remarks, so the seal takes a cell: the first row's, or else the header's.
    writer.writerow([*COLUMNS, "checksum" if rows else seals.PLACE])
    for at, row in enumerate(rows):
        cells = (as_text(cell) if isinstance(cell, str) else cell for cell in row.values())
        writer.writerow([*cells, "" if at else seals.PLACE])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def to_xlsx(rows: list[Row]) -> bytes:
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Pairs")
        to_fill, at = book.add_format({"bg_color": "#FFF8DC"}), list(COLUMNS).index("decision")
        for column, width in enumerate(COLUMNS.values()):
            sheet.set_column(column, column, width, to_fill if column == at else None)
        sheet.write_row(0, 0, COLUMNS, book.add_format({"bold": True, "bottom": 1}))
        for line, row in enumerate(rows, 1):
            for column, cell in enumerate(row.values()):
                # Never `write`, which makes formulas and links of some strings. Even
                # `write_string` takes <r>...</r> for its own markup.
                if cell and isinstance(cell, str):
                    sheet.write_string(line, column, cell + " " * cell.endswith("</r>"))
                elif isinstance(cell, int | float):
                    sheet.write_number(line, column, cell)
        choices = {"validate": "list", "source": ["accept", "reject", "undecided"]}
        sheet.data_validation(1, at, MAX_ROWS, at, choices | {"show_error": False})
        sheet.autofilter(0, 0, len(rows), len(COLUMNS) - 1)
        sheet.freeze_panes(1, at + 1)
    with zipfile.ZipFile(data, "a") as archive:
        archive.comment = seals.PLACE.encode()
    return data.getvalue()
