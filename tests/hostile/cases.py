"""Repositories made to hang, exhaust or mislead a linter. benchmarks/hostile.py times the same ones."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from agentlint.syntax.limits import MAX_FILE_BYTES
from tests.support import git, write

AGENT, SKILL, SETTINGS = ".claude/agents/odd.md", ".claude/skills/odd/SKILL.md", ".claude/settings.json"
LEAF, HARNESS, NOTEBOOK = "desk/agent.yaml", "harness.py", "harness.ipynb"
WORKFLOW = ".github/workflows/odd.yml"
RULES = ".codex/rules/odd.rules"
SENTINEL = "kept-outside-the-repository"
"""Stands in every file outside the repository, so no report may hold it."""
ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b1m\u202e"
DEEP = 100_000
RISKY = "tools: Read, Write, WebFetch"
FIXABLE = ".claude/agents/plain.md"
IMPORT = "import anthropic\n"
SERVER, REQUIRE = "server.ts", 'const { tool } = require("ai");\n'


class Case(NamedTuple):
    files: Callable[[], dict]
    """A value is a file's content, or a function that makes something else at the path."""
    says: str | None = None
    """The rule, or kind of notice, that must be reported. By default, the finding of the fixable agent."""


def agent(fields=RISKY, name="odd", body="Work."):
    return f"---\nname: {name}\ndescription: Odd.\n{fields}\n---\n{body}\n"


def leaf(schema):
    tools = "[{type: agent_toolset_20260401}]"
    return f"name: odd\nmodel: claude-sonnet-4-5\nsystem: Work.\ntools: {tools}\noutput_schema: {schema}\n"


def hook(command, matcher="Bash"):
    return json.dumps(
        {"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]}}
    )


def workflow(fields="", step="uses: openai/codex-action@v1", jobs=""):
    return f"on: issues\njobs:\n{jobs}  odd:\n    {fields}\n    steps:\n      - {step}\n"


def doubling_outputs(levels):
    """Each job's output is twice that of the job before it."""
    job = "  j{0}: {{needs: j{1}, outputs: {{o: '${{{{ needs.j{1}.outputs.o }}}}${{{{ needs.j{1}.outputs.o }}}}'}}}}\n"
    jobs = "  j0: {outputs: {o: " + "x" * 1_000 + "}}\n" + "".join(job.format(n + 1, n) for n in range(levels))
    prompt = f"${{{{ needs.j{levels}.outputs.o }}}}"
    return workflow(f"needs: j{levels}", f"{{uses: openai/codex-action@v1, with: {{prompt: '{prompt}'}}}}", jobs)


def bomb():
    levels = (f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 30))
    return "\n".join(["l0: &l0 [x]", *levels])


def nested(opener="[", closer="]", depth=DEEP, core=""):
    return opener * depth + core + closer * depth


def link(target):
    return lambda path: path.symlink_to(target)


def doubling(first, step):
    return (
        f"{IMPORT}v0 = {first}\n"
        + "".join(f"v{n + 1} = {step.replace('V', f'v{n}')}\n" for n in range(60))
        + ask("v60")
    )


def ask(prompt):
    return f"anthropic.Anthropic().messages.create(model='m', system={prompt}, tools={prompt}, messages=[])\n"


def ref_bomb():
    levels = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 9} for n in range(30)}
    return json.dumps({"$ref": "#/$defs/d0", "$defs": levels | {"d30": {"type": "object"}}})


def link_maze():
    return {f".claude/skills/d{n}/to{m}": link(f"../d{m}") for n in range(12) for m in range(12) if n != m}


CASES = {
    "guard hook of tangled variables": Case(
        lambda: {
            SETTINGS: hook("python3 g.py"),
            "g.py": "import os\na = os.getenv('TOOL_INPUT')\n" + "a = a.b or f(a)\nif a in a: exit(a)\n" * 4_000,
        }
    ),
    "guard hooks with many exits": Case(
        lambda: {
            SETTINGS: hook("python3 g.py; node g.js; bash g.sh"),
            "g.py": "def m():\n" + " if a: return 1\n" * 2_000 + "exit(m())\n" * 2_000,
            "g.js": "if (a) {" * 10_000 + "process.exit(1)" + "}" * 10_000,
            "g.sh": "f() { " + "[ a ] && exit 1; " * 500 + "}\n" + "f\n" * 2_000,
        }
    ),
    "alias bomb in frontmatter": Case(lambda: {AGENT: agent(bomb())}, "parse-error"),
    "alias bomb in a pipeline": Case(lambda: {LEAF: leaf("{}") + bomb()}, "parse-error"),
    "alias of a long text": Case(
        lambda: {AGENT: agent(f"x: &x {'Read ' * 20_000}\ntools: [{'*x, ' * 20_000}]")}, "parse-error"
    ),
    "merge key repeated": Case(
        lambda: {LEAF: leaf("{}") + "x:\n" + "".join(f"  <<: {{k{n}: 1}}\n" for n in range(30_000))}
    ),
    "deep frontmatter": Case(lambda: {AGENT: agent(f"tools: {nested()}")}, "parse-error"),
    "deep YAML": Case(lambda: {LEAF: leaf(nested("{a: ", "}"))}, "parse-error"),
    "deep JSON": Case(lambda: {".mcp.json": nested()}, "parse-error"),
    "deep TOML": Case(lambda: {".codex/config.toml": f"mcp_servers = {nested()}"}, "parse-error"),
    "long TOML key": Case(lambda: {".codex/config.toml": f"mcp_servers{'.a' * DEEP} = 1"}, "parse-error"),
    "TOML of 7 MB": Case(lambda: {".codex/config.toml": f"mcp_servers = [{'1,' * 3_500_000}]"}, "parse-error"),
    "many TOML keys": Case(
        lambda: {".codex/config.toml": "[mcp_servers.a]\n" + "".join(f'"\\u006b{n}"=1\n' for n in range(20_000))}
    ),
    "deep lock": Case(lambda: {"agentlint.lock": nested()}, "parse-error"),
    "deep shell": Case(lambda: {SETTINGS: hook(nested("$(", ")", 20_000, "id"))}, "not-analysed"),
    "long shell pipeline": Case(lambda: {SETTINGS: hook("cat | " * 2_000 + "sh")}),
    "shell pipeline with no end": Case(lambda: {SETTINGS: hook("cat | " * 20_000)}, "not-analysed"),
    "here-documents with no end": Case(lambda: {SETTINGS: hook("a=(b <<" * 25_000)}, "not-analysed"),
    "deep PowerShell": Case(lambda: {SETTINGS: hook("pwsh a.ps1"), "a.ps1": nested("(", ")", 20_000)}, "not-analysed"),
    "PowerShell with no end": Case(lambda: {SETTINGS: hook("pwsh a.ps1"), "a.ps1": "a <# @'\n' \" ${ `" * 10_000}),
    "makefile of cycles": Case(lambda: {SETTINGS: hook("make a"), "Makefile": "a: b a\n\t$(MAKE) b\nb: a\n" * 2_000}),
    "package script that runs itself": Case(
        lambda: {SETTINGS: hook("npm test"), "package.json": '{"scripts": {"test": "npm test; npm test"}}'}
    ),
    "functions that call each other": Case(
        lambda: {SETTINGS: hook("".join(f"f{n}() {{ f{n + 1}; f{n + 1}; f0; }}; " for n in range(500)) + "f0")}
    ),
    "variable that doubles": Case(
        lambda: {SETTINGS: hook("for a in x y; do :; done; " + "a=$a$a$a; " * 2_000 + "curl $a")}
    ),
    "deep Python brackets": Case(lambda: {HARNESS: f"{IMPORT}x = {nested()}\n"}, "parse-error"),
    "deep Python operators": Case(lambda: {HARNESS: f"{IMPORT}x = {'-' * DEEP}1\n"}, "parse-error"),
    "long Python sum": Case(lambda: {HARNESS: f"{IMPORT}x = 1{' + 1' * DEEP}\n"}, "parse-error"),
    "long Python call chain": Case(lambda: {HARNESS: f"{IMPORT}x = a{'.b()' * DEEP}\n"}, "parse-error"),
    "long Python elif chain": Case(lambda: {HARNESS: f"{IMPORT}if a: b\n" + "elif a: b\n" * 20_000}, "parse-error"),
    "nested Python lambdas": Case(lambda: {HARNESS: f"{IMPORT}x = {'lambda: ' * DEEP}1\n"}, "parse-error"),
    "Python text that doubles": Case(lambda: {HARNESS: doubling("'ab'", "V + V")}),
    "Python list that doubles": Case(lambda: {HARNESS: doubling("[{'name': 'a'}]", "[V, *V, V]")}),
    "Python huge numbers": Case(lambda: {HARNESS: IMPORT + ask("'a' * 9 ** 9 ** 9 + f'{1:>9999999999}'")}),
    "Python calls that double": Case(
        lambda: {
            HARNESS: IMPORT
            + "".join(f"def f{n}(x):\n    return f{n + 1}(x + 'a') + f{n + 1}(x + 'b')\n" for n in range(60))
            + ask("f0('')")
        }
    ),
    "Python of 7 MB": Case(lambda: {HARNESS: IMPORT + "x = f(1, [2])\n" * 500_000}, "parse-error"),
    "deep TypeScript brackets": Case(lambda: {SERVER: f"{REQUIRE}x = {nested()}\n"}, "parse-error"),
    "unclosed TypeScript": Case(lambda: {SERVER: REQUIRE + "f(<a, {b: `${\n" * 30_000}, "parse-error"),
    "long TypeScript sum": Case(lambda: {SERVER: f"{REQUIRE}x = 1{' + 1' * DEEP}\n"}, "parse-error"),
    "deep TypeScript pattern": Case(lambda: {SERVER: f"{REQUIRE}const {nested()} = a\n"}, "parse-error"),
    "long TypeScript switch": Case(
        lambda: {SERVER: REQUIRE + "switch (a) {" + "case 1: b\n" * 20_000 + "}"}, "parse-error"
    ),
    "TypeScript cases that fall through": Case(
        lambda: {SERVER: REQUIRE + ("switch (a) {" + "case b: c\n" * 30) * 8 + "}" * 8}
    ),
    "dense TypeScript": Case(lambda: {SERVER: REQUIRE + "x = f(1, [2])\n" * 60_000}, "parse-error"),
    "Zod schema that doubles": Case(
        lambda: {
            SERVER: f'{REQUIRE}const z = require("zod"); let a = z.string();\n'
            + "a = z.object({ b: a, c: a }).or(a);\n" * 200
            + "tool({ inputSchema: a, execute: ({ b }) => b });"
        }
    ),
    "odd tsconfig": Case(
        lambda: {
            SERVER: REQUIRE + 'require("#a"); require("b/c"); require("../../d")',
            "tsconfig.json": '{"extends": ["./tsconfig", 1], "compilerOptions": {"baseUrl": "/", "paths": {"*": 1}}}',
            "package.json": '{"name": "b", "imports": [], "exports": {"./*": ["../*", null]}}',
        }
    ),
    "dense Python": Case(lambda: {HARNESS: IMPORT + "x = f(1, [2])\n" * 200_000}, "parse-error"),
    "deep notebook": Case(lambda: {NOTEBOOK: f'{{"x": "import anthropic", "cells": {nested()}}}'}, "parse-error"),
    "file past the size limit": Case(lambda: {AGENT: agent(body="x" * MAX_FILE_BYTES)}, "parse-error"),
    "too many values": Case(lambda: {SETTINGS: json.dumps({"env": [0] * 1_000_000})}, "parse-error"),
    "one line of 7 MB": Case(lambda: {AGENT: agent(body="word " * 1_400_000)}, "read-write-egress"),
    "7 MB of line ends": Case(lambda: {AGENT: agent(body="\n" * 7_000_000)}, "read-write-egress"),
    "frontmatter of a million lines": Case(lambda: {AGENT: agent("a: b: c\n" * 900_000)}, "parse-error"),
    "frontmatter of long lines": Case(
        lambda: {AGENT: agent("a: b: c\n" + f"a: [{'x, ' * 250}]\n" * 9_000)}, "parse-error"
    ),
    "one tool many times": Case(lambda: {AGENT: agent("tools: " + json.dumps("\t" + "Read, " * 20_000))}),
    "long name": Case(lambda: {AGENT: agent(name="n" * 500_000)}, "read-write-egress"),
    "many tools": Case(lambda: {AGENT: agent(RISKY + "".join(f", mcp__s{n}__send" for n in range(5_000)))}),
    "many unknown tools": Case(lambda: {AGENT: agent(RISKY + "".join(f", Reed{n}" for n in range(5_000)))}),
    "many suppressions": Case(lambda: {AGENT: agent("# agentlint: ignore[no-such-rule] x\n" * 5_000 + RISKY)}),
    "link to itself": Case(lambda: {AGENT: link("odd.md")}, "parse-error"),
    "link to its folder": Case(lambda: {".claude/agents/again": link("."), ".claude/agents/up": link("../..")}),
    "maze of links": Case(link_maze, "not-analysed"),
    "link to a file outside": Case(lambda: {AGENT: link("../../../outside/agent.md")}, "parse-error"),
    "link to a folder outside": Case(lambda: {".claude/agents/more": link("../../../outside")}, "not-analysed"),
    "reference to a file outside": Case(
        lambda: {LEAF: leaf("{}").replace("Work.", "{file: ../../outside/agent.md}")}, "dangling-reference"
    ),
    "component outside": Case(
        lambda: {"p/.claude-plugin/plugin.json": '{"name": "p", "agents": ["./../../outside/agent.md"]}'}
    ),
    "named pipe": Case(lambda: {AGENT: os.mkfifo, ".mcp.json": os.mkfifo, HARNESS: os.mkfifo}, "parse-error"),
    "named pipe as .gitignore": Case(lambda: {".claude/.gitignore": os.mkfifo}),
    "folder posing as an environment": Case(
        lambda: {AGENT: agent(), ".claude/pyvenv.cfg": "", ".claude/lib/a": ""}, "read-write-egress"
    ),
    "undecodable bytes": Case(lambda: {AGENT: agent().encode() + b"\xff\xfe\x80"}, "parse-error"),
    "UTF-16": Case(lambda: {SETTINGS: hook("true").encode("utf-16")}, "parse-error"),
    "NUL and lone surrogates": Case(
        lambda: {
            ".mcp.json": json.dumps({"mcpServers": {"a\0\ud800": {"type": "http", "url": "http://a\ud800.example"}}})
        },
        "insecure-transport",
    ),
    "odd file names": Case(
        lambda: {
            f".claude/agents/{name}.md": agent(name=f"a{index}")
            for index, name in enumerate(["a\nb", "-rf", "\udcff", ESCAPES, "::error::x", "*?[", "a\\b", "é" * 120])
        },
        "read-write-egress",
    ),
    "deep folders": Case(lambda: {".claude/agents/" + "d/" * 600 + "odd.md": agent()}, "read-write-egress"),
    "remote $ref": Case(lambda: {LEAF: leaf('{$ref: "https://schemas.invalid/reply.json"}')}),
    "$ref loop": Case(lambda: {LEAF: leaf('{$ref: "#"}')}),
    "$ref bomb": Case(lambda: {LEAF: leaf(ref_bomb())}),
    "schema pattern that backtracks": Case(lambda: {LEAF: leaf("{additionalProperties: {pattern: '^(a+)+$'}}")}),
    "long schema pattern": Case(lambda: {LEAF: leaf(f"{{type: string, pattern: '^{'(a|b)*' * 500_000}$'}}")}),
    "property pattern that backtracks": Case(lambda: {LEAF: leaf("{patternProperties: {'^(a+)+$': {}}}")}),
    "matcher that backtracks": Case(lambda: {SETTINGS: hook("exit 2", "(.*)*" * 12 + "!")}),
    "permission that backtracks": Case(
        lambda: {
            SETTINGS: json.dumps({"permissions": {"deny": [f"Bash({'*a' * 40}b)", f"mcp__{'*a' * 40}b"]}}),
            AGENT: agent(f"{RISKY}, Bash({'a' * 200}), mcp__{'a' * 200}__send"),
        }
    ),
    "ignore pattern that backtracks": Case(lambda: {".gitignore": "*a" * 40 + "b\n", "a" * 200: ""}),
    "text that backtracks": Case(
        lambda: {SKILL: agent("", body="\n".join(each * 50_000 for each in ("!`", "```!\n", "<!--", " ", "$(", "sk-")))}
    ),
    "many skill commands": Case(lambda: {SKILL: agent("", body="!`id` " * 1_000_000)}, "parse-error"),
    "nested condition": Case(lambda: {WORKFLOW: workflow(f"if: {nested('(', ')', core='true')}")}, "parse-error"),
    "unclosed expressions": Case(lambda: {WORKFLOW: workflow("if: a" + "${{ ' " * 50_000)}),
    "workflow that calls itself": Case(
        lambda: {WORKFLOW: workflow(jobs="".join(f"  j{n}: {{uses: ./{WORKFLOW}}}\n" for n in range(9)))}, "parse-error"
    ),
    "jobs that need each other": Case(lambda: {WORKFLOW: workflow("needs: odd")}, "parse-error"),
    "doubling job outputs": Case(lambda: {WORKFLOW: doubling_outputs(14)}),
    "long chain of jobs": Case(lambda: {WORKFLOW: doubling_outputs(500)}, "parse-error"),
    "deep Starlark": Case(lambda: {RULES: f"prefix_rule({nested()})"}, "parse-error"),
    "Starlark bomb": Case(
        lambda: {RULES: "a0 = ['x']\n" + "".join(f"a{n + 1} = [a{n}, a{n}]\n" for n in range(60)) + "prefix_rule(a60)"},
        "parse-error",
    ),
    "prefixes that multiply": Case(lambda: {RULES: f"prefix_rule({[list('abcdefgh')] * 40})"}, "parse-error"),
    "approvals that backtrack or multiply": Case(
        lambda: {
            ".vscode/settings.json": json.dumps(
                {"chat.tools.terminal.autoApprove": dict.fromkeys([f"/{'(.*)*' * 12}!/", f"/{'(a|bc)' * 99}/"], True)}
            )
        },
        "not-analysed",
    ),
    "many rules for many agents": Case(
        lambda: {
            "opencode.json": json.dumps(
                {
                    "permission": {"bash": {"*": "ask"} | {f"tool{n} *": "allow" for n in range(5000)}},
                    "agent": {f"a{n}": {"permission": {"bash": {f"own{n}": "allow"}}} for n in range(2000)},
                }
            )
        },
        "parse-error",
    ),
    "many command blocks": Case(lambda: {".gemini/commands/a.toml": f"prompt = '{'!{id}' * 90_000}'"}, "parse-error"),
    "instructions that lead out or round": Case(
        lambda: {"CLAUDE.md": "@CLAUDE.md @../outside/agent.md", "opencode.json": '{"instructions": ["../outside/*"]}'}
    ),
    "terminal escapes": Case(
        lambda: {
            AGENT: agent(name=json.dumps(ESCAPES)),
            ".mcp.json": json.dumps({"mcpServers": {ESCAPES: {"command": "npx", "args": [ESCAPES]}}}),
        },
        "read-write-egress",
    ),
}

COMMANDS = {
    "inspect": ["inspect"],
    "check": ["check", "--min-severity", "note", "-v"],
    "graph": ["graph"],
    "diff": ["diff", "HEAD"],
    "verify-output": ["verify-output", "../outside/reply.json", "--agent", LEAF, "--sources", "."],
    "lock": ["lock"],
    "--fix": ["check", "--fix"],
}


def build(case, folder: Path) -> Path:
    """A git repository with one fixable agent committed and the case on top, beside a folder that is not its own."""
    reply = {"doc_id": "odd", "quote": "Work.", "a" * 60 + "!": "a" * 60 + "!"}
    write(folder / "outside", {"agent.md": agent(name=SENTINEL, body=SENTINEL), "reply.json": json.dumps(reply)})
    root = write(folder / "repository", {FIXABLE: agent("allowed-tools: Read", "plain"), LEAF: leaf("{type: object}")})
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        git(root, *arguments)
    for name, content in case.files().items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if callable(content):
            content(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root
