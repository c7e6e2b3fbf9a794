"""Only a file that we wrote, and nobody has edited, is replaced."""

import io
import os

import openpyxl
import pytest
from made_runs import WIND, publish, writers

from mwtsyn_spark import InputError, export, report
from mwtsyn_spark.cli import main
from mwtsyn_spark.commands.export import FORMATS


def edited(data):
    if not data.startswith(b"PK"):
        return data.replace(b"wind", b"mind", 1) if b"wind park" in data else data + b"<p>Seen</p>"
    book = openpyxl.load_workbook(io.BytesIO(data))
    book.active["Q2"] = "ask Monday"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def write(out, format, to, **options):
    return report(out, to, **options) if format == "report" else export(out, format, to, **options)


@pytest.mark.parametrize("format", [*FORMATS, "report"])
def test_our_file_is_replaced_until_someone_edits_it(tmp_path, format):
    out, file = tmp_path / "out", tmp_path / "file"
    write(publish(tmp_path / "empty", []).output, format, file)
    write(publish(out, WIND[:1]).output, format, file)
    write(publish(out).output, format, file)
    file.write_bytes(theirs := edited(file.read_bytes()))
    with pytest.raises(InputError, match="edited since.*--force"):
        write(out, format, file)
    assert file.read_bytes() == theirs
    write(out, format, file, force=True)
    assert file.read_bytes() != theirs


@pytest.mark.parametrize("content", [b"mast, tower\n", b'{"synonyms_set": []}', b"\x89PNG\0"])
def test_no_command_replaces_another_programs_file_unless_told(tmp_path, content):
    out, file = publish(tmp_path / "out").output, tmp_path / "synonyms.txt"
    file.write_bytes(content)
    for command in writers(out, file):
        with pytest.raises(InputError, match="not written by mwtsyn"):
            command()
    assert file.read_bytes() == content
    assert main(["export", out, "--format=solr", f"--to={file}", "--force"]) == 0
    assert "wind park" in file.read_text()


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o440])
def test_a_file_keeps_its_permissions(tmp_path, mode):
    out, file = publish(tmp_path / "out").output, tmp_path / "report.html"
    file.touch()
    file.chmod(mode)
    os.utime(file, (0, 0))
    report(out, file)
    assert file.stat().st_mode & 0o777 == mode
    assert file.stat().st_mtime > 0
