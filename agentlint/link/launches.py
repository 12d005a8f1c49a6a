"""Facts about the commands of servers, hooks, monitors and helpers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from agentlint.code.shell.calls import Call, Program, command_line
from agentlint.code.shell.packages import Fetched, fetched_by, is_installed, may_be_built_here, with_defaults
from agentlint.code.shell.taint import MAX_FLOWS, downloads
from agentlint.knowledge import load
from agentlint.knowledge.secrets import Masker
from agentlint.link.claude_code.manifests import declared_files, values_of
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import Root
from agentlint.model.facts import Unresolved
from agentlint.model.surface import (
    Bypass,
    Document,
    Download,
    Endpoint,
    Injection,
    Launch,
    Package,
    ScriptRun,
    Secret,
    Server,
    SurfaceKind,
    SurfaceNode,
    Word,
)
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_FETCH_AND_EVAL = r"\bfetch\(.*\.then\([^)]*\beval\b|\beval\([ (]*await[ (]+(await )?fetch\("


class Launches:
    def __init__(self, loader: Loader) -> None:
        self.loader = loader
        self.scripts: Counter[str] = Counter()
        """The repository's files that commands run, and how many run each."""
        self._nodes: list[SurfaceNode] = []
        self._ids: Counter[str] = Counter()

    def node(
        self,
        kind: SurfaceKind,
        name: str,
        scope: Scope,
        at: Span,
        target: str,
        *,
        remote: bool = False,
        gates: tuple[str, ...] = (),
        given: tuple[str, ...] = (),
    ) -> None:
        base = f"{kind}:{at.path}::{name}"
        self._ids[base] += 1
        number = f"#{self._ids[base]}" if self._ids[base] > 1 else ""
        self._nodes.append(SurfaceNode(base + number, kind, name, scope, at, target, remote, gates, given=given))

    def add_nodes(self) -> None:
        """Called once every secret is known."""
        mask = Masker(self.loader.model.all(Secret))
        self.loader.model.add(*(node._replace(target=mask.stable(node.target)) for node in self._nodes))

    def examine(
        self,
        owner: str,
        scope: Scope,
        command: Node,
        args: tuple[Node, ...] | None = None,
        *,
        server: bool = False,
        hook: bool = False,
    ) -> Program:
        program = Program(self.loader, self.scripts, scope, command, args)
        add, workspace = self.loader.model.add, self.loader.workspace
        add(*(ScriptRun(owner, scope, script.path) for script in program.scripts.values() if not server))
        for flow in islice(downloads(program.calls), MAX_FLOWS):
            at = flow.source.words[0].at
            add(Download(at, owner, flow.source.program, flow.sink.program, via(at, command)))
        for code in program.python:
            if any(word in code.text for word in ("exec(", "eval(", "shell", "system", "popen", "output(", "-c")):
                self._examine_python(owner, scope, command, code, hook=hook)
        # A call that is repeated word for word is reported once.
        distinct = {tuple(word.text for word in call.words): call for call in reversed(program.calls)}
        for call in reversed(distinct.values()):
            if call.interprets and any(re.search(_FETCH_AND_EVAL, word.text[:500]) for word in call.code):
                add(Download(call.code[0].at, owner, "fetch", call.program, via(call.code[0].at, command)))
            for flag, at in _bypass_flags(call):
                how = f"starts `{call.program}` with `{flag}`"
                add(Bypass(at, owner, how, "Remove the flag, and allow the tools that it needs.", via(at, command)))
            for fetched in fetched_by(call):
                if (server or _always_fetches(call, fetched)) and not is_installed(workspace, scope, call, fetched):
                    local = may_be_built_here(workspace, fetched)
                    add(Package(fetched.word.at, owner, fetched.kind, fetched.spec, fetched.pinned, local))
            if server and any(bridge in word.text for word in call.words for bridge in load("commands")["bridges"]):
                urls = (word for word in call.arguments if re.match(r"(http|ws)s?://", word.text))
                add(*(Endpoint(Word(url.text, url.at), owner) for url in urls))
        return program

    def _examine_python(self, owner: str, scope: Scope, command: Node, code: Node, *, hook: bool) -> None:
        from agentlint.code.python_scripts import EVENT, runs_in

        add, runs = self.loader.model.add, runs_in(code)
        if runs is None:
            add(Unresolved(code.head, f"the Python program of {owner}"))
        for run in runs or ():
            at = run.code.head
            if not run.source:
                self.examine(owner, scope, run.code)
            elif run.source != EVENT:
                add(Download(at, owner, run.source, run.runner, via(at, command)))
            elif hook:
                fix = "Pass the value in a list of arguments with no shell, never as part of the code."
                add(Injection(at, owner, "text from the event", fix, via=via(at, command)))

    def read_declared(self) -> None:
        """Servers, and the commands that other parsers and plugins' manifests declare."""
        for root in self.loader.model.all(Root):
            if root.scope.kind is ScopeKind.PLUGIN:
                self._read_plugin(root)
        for kind, name, scope, line, arguments in self.loader.model.all(Launch):
            self.node(kind, name, scope, line.head, command_line(line, arguments))
            self.examine(f"{kind} `{name}`", scope, line, arguments)
        for server in self.loader.model.all(Server):
            owner = f"server `{server.name}`"
            self.node(
                SurfaceKind.SERVER,
                server.name,
                server.scope,
                server.at,
                server.address,
                remote=bool(server.url),
                given=server.given,
            )
            if server.url:
                self.loader.model.add(Endpoint(Word(with_defaults(server.url.text), server.url.at), owner))
            elif server.command:
                command, *args = map(self._placed, server.command)
                self.examine(owner, server.scope, command, tuple(args), server=True)

    def _placed(self, word: Word) -> Node:
        source = self.loader.workspace.read(word.at.path)
        return Node(word.text, source, *source.offsets(word.at))

    def _read_plugin(self, root: Root) -> None:
        experimental = tuple(manifest["experimental"] for manifest in root.manifests)
        values = values_of((*experimental, *root.manifests), "monitors")
        for group in self._documents(root, "monitors/monitors.json", values, "monitor config"):
            for monitor in (group["monitors"] or group).one_or_many():
                if monitor["command"].text:
                    name = monitor["name"].text or root.scope.name
                    self.loader.model.add(Launch(SurfaceKind.MONITOR, name, root.scope, monitor["command"]))
        for group in self._documents(root, ".lsp.json", values_of(root.manifests, "lspServers"), "LSP config"):
            for name, entry in group.mapping.items():
                if entry["command"].text:
                    launch = Launch(SurfaceKind.HELPER, name, root.scope, entry["command"], tuple(entry["args"]))
                    self.loader.model.add(launch)

    def _documents(self, root: Root, default: str, values: list[Node], kind: str) -> Iterator[Node]:
        yield from values
        for path in declared_files(self.loader, root, default, values, kind):
            if document := self.loader.parse(path, kind, parse_json, "Claude Code starts nothing from it."):
                self.loader.model.add(Document(document))
                yield document


def via(at: Span, command: Node) -> Span | None:
    """The command, when `at` is in a script that it names."""
    return command.head if at.path != command.source.path else None


def _always_fetches(call: Call, fetched: Fetched) -> bool:
    """Outside a server, a bare `npx prettier` or `uvx ruff` means the copy that is already installed."""
    if fetched.kind not in ("npm", "python") or "@" in fetched.spec[1:]:
        return True
    return any(word.text in ("-y", "--yes", "dlx") for word in call.arguments)


def _bypass_flags(call: Call) -> Iterator[tuple[str, Span]]:
    flags = load("commands")["bypass_flags"]
    program = "claude" if any("@anthropic-ai/claude-code" in word.text for word in call.operands[:1]) else call.program
    for index, word in enumerate(call.words if program in flags else ()):
        pair = " ".join(each.text for each in call.words[index : index + 2])
        for spelling in (word.text.replace("=", " "), pair):
            if spelling in flags[program]:
                yield spelling, word.at
                break
