"""Every command survives every hostile repository, and says what it could not read."""

import concurrent.futures.process  # noqa: F401 - it needs `socket.socket` to load, which a test takes away
import socket

import pytest

from tests.hostile.cases import CASES, COMMANDS, FIXABLE, SENTINEL, build
from tests.support import cli

LARGE = 20_000
"""The commands read files alike, so a case of more bytes than this is left to `check` and the benchmark."""


@pytest.mark.parametrize("name", CASES)
def test_commands_end_with_a_clear_and_inert_answer(name, tmp_path, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    case = CASES[name]
    root = build(case, tmp_path)
    is_large = any(len(content) > LARGE for content in case.files().values() if not callable(content))

    for command in ["check"] if is_large else COMMANDS:
        result = cli(root, *COMMANDS[command])
        assert result.exit_code in ((0, 1, 2) if command in ("verify-output", "lock") else (0, 1)), result.stderr
        assert "internal failure" not in result.stderr
        assert SENTINEL not in result.output
        assert result.output.replace("\n", "").isprintable()
        if command == "check":
            said = result.stdout.replace("not checked:", "[not-analysed]")
            assert f"[{case.says or 'ineffective-restriction'}]" in said
        if command == "--fix":
            assert "\ntools: Read" in (root / FIXABLE).read_text()


@pytest.mark.parametrize("name", ["$ref bomb", "schema pattern that backtracks", "property pattern that backtracks"])
def test_validation_that_would_not_end_is_a_violation(name, tmp_path):
    result = cli(build(CASES[name], tmp_path), *COMMANDS["verify-output"])
    assert result.exit_code == 1
    assert "validation takes too long" in result.stdout


def test_a_schema_whose_patterns_are_too_long_to_compile_is_refused(tmp_path):
    result = cli(build(CASES["long schema pattern"], tmp_path), *COMMANDS["verify-output"])
    assert result.exit_code == 2
    assert "patterns of `output_schema` have more than 100,000 characters" in result.stderr
