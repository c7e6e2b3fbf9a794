import pytest

from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.spark import java


@pytest.mark.parametrize(
    ("version", "message"),
    [(None, "was not found"), ("1.8.0_392", "is version 1.8.0_392"), ("11.0.2", "is version 11")],
)
def test_a_missing_or_old_java_is_named(tmp_path, monkeypatch, version, message):
    monkeypatch.setattr(java, "BUNDLED", tmp_path / "none")
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    if version:
        program = tmp_path / "bin" / "java"
        program.parent.mkdir()
        program.write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
        program.chmod(0o755)
    with pytest.raises(InputError, match=message):
        java.require_java()
