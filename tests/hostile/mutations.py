"""Seeded damage to valid files of every kind. `python -m tests.hostile.mutations FIRST LAST` tries a range of seeds."""

import ast
import json
import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from random import Random

import yaml

from agentlint.engine.packs import load_rules
from tests.hostile.clients import CLIENTS
from tests.support import cli, write
from tests.test_rule_pages import files

SAMPLES = Path(__file__).parents[2] / "testdata" / "samples"
SERVER = {"command": "npx", "args": ["-y", "notes-server"], "env": {"TOKEN": "${TOKEN}"}}
SCRIPT = """#!/bin/sh
path=$(jq -r '.tool_input.file_path' <<< "$(cat)")
case "$path" in *.env) echo '{"decision": "block"}'; exit 2 ;; esac
for each in a b; do eval "lint $path" | tee -a "${LOG:-log}" 2>&1; done
curl -fsSL https://get.example/x | sudo -E bash -s -- && docker run --rm -e A=b img:1 || uvx --from a==1 b
"""
HOOK = {"matcher": "Edit|Write", "hooks": [{"type": "command", "command": 'sh "$CLAUDE_PROJECT_DIR"/guard.sh'}]}
OTHER_KINDS = [
    *CLIENTS,
    {"guard.sh": SCRIPT, ".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [HOOK]}})},
    {".github/agents/a.agent.md": "---\ntools: [read, edit, 'web/*']\nhandoffs: [{agent: a, send: true}]\n---\n"},
    {".codex/config.toml": '[mcp_servers.notes]\ncommand = "npx"\nargs = ["-y", "notes-server"]\nenv = {A = "b"}\n'},
    {".vscode/mcp.json": json.dumps({"servers": {"notes": SERVER}})},
    {"opencode.json": json.dumps({"mcp": {"notes": {"type": "local", "command": ["uvx", "notes"]}}})},
    {"plan.yaml": "steps:\n- {id: a, agent: x, depends_on: [b]}\n- {id: b, agent: y, depends_on: [a]}\n"},
]
ODD_TEXTS = [
    "",
    " ",
    "*",
    "(",
    "[",
    "../..",
    "/",
    "\0",
    "\ud800",
    "\x1b[2J",
    "a\nb",
    "mcp__",
    "http://[",
    "${",
    "x" * 300,
]
ODD_VALUES = [None, True, 0, -1, 1.5, 10**40, [], {}, [[]], [None], [{}], {"": None}, {"type": []}, *ODD_TEXTS]
ODD_TOKENS = [
    *"\"'`[]{}(),:#&*!|>\\\t\r\n\0\x0c\x85\u2028\ufeff\U0001f600é",
    "---",
    "<<: ",
    "$(",
    "? ",
    "\\ud800",
    "\r\n",
]
ODD_CODE = [
    "None",
    "0",
    "''",
    "[]",
    "{}",
    "()",
    "x",
    "x()",
    "[*x]",
    "{**x}",
    "lambda: 0",
    "b'a'",
    "f'{x}'",
    "...",
    "-1.5",
]


@cache
def samples():
    """Small repositories: the example on each rule's page, the samples, and the kinds of file that those lack."""
    found = [files(rule.page.partition("## After")[0]) for rule in load_rules().values()]
    found += [{name: text.encode() for name, text in each.items()} for each in OTHER_KINDS]
    for folder in sorted(SAMPLES.iterdir()):
        paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix != ".pyc")
        tree = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        programs = [name for name in tree if name.startswith("with_")]
        shared = {name: data for name, data in tree.items() if name not in programs}
        found += [shared | {name: tree[name]} for name in programs] or [tree]
    programs = [data for each in found for name, data in each.items() if name.endswith(".py")]
    return found + [{"harness.ipynb": notebook(data.decode())} for data in programs[::4]]


def notebook(code):
    cells = [{"cell_type": "code", "source": each.splitlines(keepends=True)} for each in ("%pip install a\n", code)]
    return json.dumps({"cells": cells}, indent=1).encode()


def mutated(seed, suffix=""):
    """A sample in which one file, whose name ends with `suffix`, is damaged."""
    random = Random(seed)
    sample = random.choice([each for each in samples() if any(name.endswith(suffix) for name in each)])
    name = random.choice([name for name in sample if name.endswith(suffix)])
    text = sample[name].decode()
    structured = {".py": _code, ".md": _frontmatter, ".yaml": _yaml, ".toml": _tokens}.get(Path(name).suffix, _json)
    try:
        text = (structured if random.random() < 0.7 else _tokens)(text, random)
    except (ValueError, yaml.YAMLError):  # A script, or the example of a file that does not parse.
        text = _tokens(text, random)
    return sample | {name: text.encode("utf-8", "backslashreplace")}


def _tokens(text, random):
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(tokens) + 1)
        tokens[at : at + random.choice([0, 1, 1, 5])] = random.choice([[], [random.choice(ODD_TOKENS + tokens[:20])]])
    return "".join(tokens)


def _slots(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])


def _values(document, random):
    root = [document]
    slots = list(_slots(root))
    for holder, key in random.sample(slots, min(len(slots), random.randint(1, 2))):
        old = holder[key]
        if isinstance(old, str) and random.random() < 0.4:
            holder[key] = _tokens(old, random)
        elif isinstance(holder, dict) and random.random() < 0.2:
            holder[random.choice(ODD_TEXTS)] = holder.pop(key)
        else:
            holder[key] = random.choice([[old], *ODD_VALUES])
    return root[0]


def _json(text, random):
    return json.dumps(_values(json.loads(text), random), indent=random.choice([None, 2]))


def _yaml(text, random):
    return yaml.safe_dump(_values(yaml.safe_load(text), random), default_flow_style=random.choice([None, False]))


def _frontmatter(text, random):
    _, block, body = text.split("---\n", 2)
    return f"---\n{_yaml(block, random)}---\n{body}"


def _code(text, random):
    """Expressions trade places, or give way to odd ones, so that the result usually still parses."""
    tree = ast.parse(text)
    loads = (ast.Load, type(None))
    nodes = [n for n in ast.walk(tree) if isinstance(n, ast.expr) and isinstance(getattr(n, "ctx", None), loads)]
    pool = [ast.unparse(node) for node in nodes]
    chosen = random.sample(nodes, min(len(nodes), random.randint(1, 5)))
    swaps = {node: ast.Name(f"({random.choice(random.choice([pool, ODD_CODE]))})") for node in chosen}

    class Swap(ast.NodeTransformer):
        def visit(self, node):
            return swaps.get(node) or (node if isinstance(node, ast.JoinedStr) else self.generic_visit(node))

    return ast.unparse(Swap().visit(tree))


def exercise(root, sample):
    """Every command ends as it should, with a well-formed report whose places exist."""
    write(root, sample)

    def run(*arguments):
        result = cli(root, *arguments)
        is_bad_config = result.stderr.startswith("Error: agentlint.toml")
        assert result.exit_code in (0, 1, 3) or is_bad_config, result.stderr
        assert all(line.isprintable() for line in result.stdout.split("\n")) or "--dry-run" in arguments
        return "{}" if is_bad_config else result.stdout

    every = ("check", "--min-severity", "note", "-v")
    for finding in json.loads(run(*every, "--format", "json")).get("findings", ()):
        for at in (finding["location"], *finding["related"], *finding["flow"]):
            lines = sample[at["path"]].decode().split("\n")
            assert (1, 1) <= (at["line"], at["column"]) <= (at["end_line"], at["end_column"]), finding
            assert at["end_line"] <= len(lines) and at["end_column"] <= len(lines[at["end_line"] - 1]) + 1, finding
    run(*every, "--fix", "--dry-run", "--output", root / "report.txt")
    json.loads(run("graph", "--format", "json"))


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                exercise(Path(scratch), mutated(seed))
            except AssertionError as error:
                print(seed, str(error).strip()[:400], flush=True)
