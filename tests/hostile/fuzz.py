"""Coverage-guided fuzzing, with atheris (`pip install atheris`).

    python -m tests.hostile.fuzz parsers|check CORPUS [-max_total_time=SECONDS]

`parsers` gives each input to one of our own parsers. `check` puts it in the place of one file of a sample repository,
in memory, and runs every rule. The first two bytes choose the parser or the file. atheris saves an input that
crashes as a `crash-*` file; add it to `cases.py` once the fault is mended.
"""

import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["agentlint", "agentlint_rules"]):
    from agentlint.check.analysis import analyse_workspace
    from agentlint.config.settings import Config
    from agentlint.platforms.github_actions.expressions import parse_condition, parse_value
    from agentlint.syntax import frontmatter, json, powershell, shell, starlark, toml, yaml
    from agentlint.syntax.node import Node
    from agentlint.syntax.source import ReadError, Source
    from agentlint.workspace.files import Workspace
    from tests.hostile.mutations import samples

    EMPTY = Workspace(Path(tempfile.mkdtemp()))
    for sample in samples():  # Modules that load on first use must be instrumented too.
        analyse_workspace(EMPTY.changed(sample), Config())


def on_text(parse):
    return lambda source: parse(Node(source.text, source, 0, len(source.text)))


PARSERS = [
    (".md", frontmatter.parse_markdown),
    (".json", partial(json.parse_json, comments=True)),
    (".toml", toml.parse_toml),
    (".yaml", yaml.parse_yaml),
    (".rules", starlark.parse_starlark),
    (".sh", on_text(shell.parse_shell)),
    (".sh", on_text(powershell.parse_powershell)),
    (".yml", on_text(parse_value)),
    (".yml", on_text(parse_condition)),
]
FILES = [(sample, name) for sample in samples() for name in sample if not name.endswith("agentlint.toml")]


def parsers(choice, data):
    with suppress(ReadError):
        PARSERS[choice % len(PARSERS)][1](Source.decode("file", data))


def check(choice, data):
    sample, name = FILES[choice % len(FILES)]
    analyse_workspace(EMPTY.changed(sample | {name: data}), Config())


def seeds(target):
    for index, (sample, name) in enumerate(FILES):
        fitting = [choice for choice, (suffix, _) in enumerate(PARSERS) if name.endswith(suffix)]
        yield from (choice.to_bytes(2) + sample[name] for choice in (fitting if target is parsers else [index]))


def main():
    target, corpus = {"parsers": parsers, "check": check}[sys.argv[1]], Path(sys.argv[2])
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup([sys.argv[0], *sys.argv[2:]], lambda data: target(int.from_bytes(data[:2]), data[2:]))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
