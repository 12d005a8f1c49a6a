"""Hands each command that runs without a tool call to the script analysis, and records what it does."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from agentlint.code.hooks.output import hook_output
from agentlint.code.languages import Code
from agentlint.code.scripts import EVENT, ScriptCommand, ScriptUpload, commands_in
from agentlint.code.shell.calls import Call
from agentlint.code.shell.command_line import CommandLine, command_line
from agentlint.code.shell.following import follow
from agentlint.code.shell.packages import Fetched, fetched_by, is_installed, may_be_built_here, with_defaults
from agentlint.code.shell.taint import MAX_FLOWS, downloads, injections
from agentlint.code.shell.uploads import uploads
from agentlint.knowledge import load
from agentlint.knowledge.masking import Masker
from agentlint.knowledge.uploads import leak
from agentlint.link.imports import Imports, language_of
from agentlint.link.publishers import is_published_here
from agentlint.loader import Loader
from agentlint.model.agents import Scope
from agentlint.model.commands import (
    Download,
    Injection,
    InjectionKind,
    Launch,
    Package,
    ScriptRun,
    SkillCommand,
    SurfaceKind,
    SurfaceNode,
    Upload,
)
from agentlint.model.facts import Dangling, IgnoredRestriction, Reason, Unresolved
from agentlint.model.files import Reached
from agentlint.model.hooks import AnalysedHook, Hook
from agentlint.model.permissions import Bypass
from agentlint.model.servers import Endpoint, Server
from agentlint.model.text import Secret, Word
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError, Span

_EVENT = "text from the event"
_DATA_FILE = r"(?<![\w.-])[\w.-]++(?<=\.json|\.yaml|\.toml|\.conf|\.list|.\.txt|.\.yml|.\.cfg|.\.ini)"
_FETCH_AND_EVAL = r"\bfetch\(.*\.then\([^)]*\beval\b|\beval\([ (]*await[ (]+(await )?fetch\("


class Commands:
    def __init__(self, loader: Loader, code: dict[str, Code]) -> None:
        self.loader = loader
        self.code = code
        self._imports = Imports(loader.workspace)
        self.scripts: Counter[str] = Counter()
        """The repository's files that commands run, and how many run each."""
        self._run_by: dict[tuple[Scope, Span], tuple[str, ...]] = {}
        """Those files, by the command that runs them."""
        self._analysed: set[str] = set()
        """The modules that went through the code analysis with some script."""
        self._started: dict[str, Span] = {}
        """The scripts that a program may start, each with the program."""

    def analyse(self) -> None:
        model = self.loader.model
        for hook in model.all(Hook):
            model.add(*self._hook(hook))
        for skill in model.all(SkillCommand):
            model.add(*self._skill_command(skill))
        for kind, name, scope, line, arguments in model.all(Launch):
            self.examine(f"{kind} `{name}`", scope, line, arguments)
        for server in model.all(Server):
            owner = f"server `{server.name}`"
            if server.url:
                model.add(Endpoint(Word(with_defaults(server.url.text), server.url.at), owner))
            elif server.command:
                command, *args = map(self._placed, server.command)
                self.examine(owner, server.scope, command, tuple(args), server=True)
        for path, at in self._started.items():
            if path not in self.scripts and path not in self._analysed:
                model.add(Unresolved(at, f"`{path}`, which this program may start in a way that is not followed"))

    def nodes(self) -> Iterator[SurfaceNode]:
        """Each hook, monitor, helper and server as a node of the graph. Call it once every secret is known."""
        model = self.loader.model
        hooks = [*map(self._hook_node, model.all(Hook)), *model.all(SurfaceNode)]
        others = [*map(self._launch_node, model.all(Launch)), *map(self._server_node, model.all(Server))]
        mask, taken = Masker(model.all(Secret)), Counter[str]()
        for node in (*sorted(hooks, key=lambda each: each.at), *others):
            taken[name := f"{node.kind}:{node.at.path}::{node.name}"] += 1
            id = f"{name}#{taken[name]}" if taken[name] > 1 else name
            yield node._replace(id=id, target=mask.stable(node.target), written=node.target)

    def _launch_node(self, launch: Launch) -> SurfaceNode:
        kind, name, scope, line, args = launch
        node = SurfaceNode("", kind, name, scope, line.head, command_line(line, args))
        entry = tuple(each.at for each in (line, *(args or ())))
        return node._replace(entry=entry, scripts=self._run_by.get((scope, line.at), ()))

    def _hook_node(self, hook: Hook) -> SurfaceNode:
        node = self._launch_node(Launch(SurfaceKind.HOOK, hook.event, hook.scope, hook.command, hook.args))
        entry = (*node.entry, *filter(None, (hook.matcher_at if hook.matcher else None, hook.async_at)))
        return node._replace(gates=hook.gates, entry=entry, matcher=hook.matcher)

    def _server_node(self, server: Server) -> SurfaceNode:
        node = SurfaceNode("", SurfaceKind.SERVER, server.name, server.scope, server.at, server.address)
        entry = (server.entry,) if server.entry else tuple(word.at for word in (server.url, *server.command) if word)
        scripts = self._run_by.get((server.scope, server.command[0].at), ()) if server.command else ()
        return node._replace(remote=bool(server.url), given=server.given, entry=entry, scripts=scripts)

    def _hook(self, hook: Hook) -> Iterator[object]:
        program = self.examine(hook.owner, hook.scope, hook.command, hook.args, event=hook.event, cwd=hook.cwd)
        if hook.gates:
            yield from (
                ScriptRun(hook.owner, hook.scope, path, hook.command.source.path) for path in self._read_by(program)
            )
        yield AnalysedHook(hook, output := hook_output(hook, program, self.code))
        for flow in injections(program.calls):
            at = flow.word.at
            yield Injection(
                at,
                hook.owner,
                _EVENT,
                InjectionKind.SHELL,
                via=via(at, hook.command),
                escaped=flow.escaped,
                command=flow.sink.line,
            )
        for word in program.missing:
            if hook.gates and not hook.fails_closed:
                yield IgnoredRestriction(
                    word.at, f"{hook.event} hook", Reason("hook.missing-script", event=hook.event, script=word.text)
                )
            else:
                yield Dangling(word.at, "hook script", word.text, owner=hook.holder or f"{hook.event} hook")
        gates_shell = any(
            gate == "*" or ("Bash" in re.split(r"\W+", gate) and " if " not in gate) for gate in hook.gates
        )
        can_approve = hook.event in load("hook_protocols")[hook.protocol].get("approves", ())
        if gates_shell and can_approve and (approval := output.always_approves):
            yield Bypass(approval, hook.owner, Reason("hook.approves-everything"), via(approval, hook.command))

    def _skill_command(self, skill: SkillCommand) -> Iterator[Injection]:
        """Placeholders are replaced before the shell starts, so only a quoted here-document contains them."""
        command, approval = skill.command, skill.approved_by
        documents = [
            range(stdin.start, stdin.end or 0)
            for call in self.examine(skill.owner, skill.scope, command).calls
            if (stdin := call.command.stdin) and stdin.origin is command and not call.runs_stdin
            if re.search(r"""<<-? ?['"\\]\w+[^\n]*\n\s*$""", command.text[max(stdin.start - 200, 0) : stdin.start])
        ]
        for start, end in skill.placeholders:
            if not any(start in document for document in documents):
                word = command.part(start, end)
                checked, written = skill.checked and not approval, " ".join(command.text.split())
                kind = InjectionKind.ARGUMENT if skill.checked else InjectionKind.TYPED
                yield Injection(word.at, skill.owner, f"`{word.text}`", kind, checked, approval, command=written)
                return

    def examine(
        self,
        owner: str,
        scope: Scope,
        command: Node,
        args: tuple[Node, ...] | None = None,
        *,
        server: bool = False,
        event: str = "",
        cwd: str = "",
    ) -> CommandLine:
        program = follow(self.loader, self.scripts, scope, command, args, cwd)
        add, workspace = self.loader.model.add, self.loader.workspace
        self._run_by[scope, command.at] = tuple(script.path for script in program.scripts.values())
        add(*program.limits, *(gap._replace(detail=gap.detail or server) for gap in program.gaps))
        if not server:
            add(*self._code_run(program, owner, scope, command.source.path))
        add(*(Reached(command.source.path, script.path) for script in program.scripts.values()))
        add(*_flows(program, owner, command, event))
        for text, language, folder in program.foreign:
            if code := self.code.get(language):
                for each in [text] if server else self._with_modules(code, text, folder):
                    self._examine_script(owner, scope, command, commands_in(code, each, owner), event)
        repeats = Counter[str]()
        for call in program.calls:
            repeats[call.line] += 1
            if repeats[call.line] > MAX_FLOWS:
                continue
            if call.interprets and any(re.search(_FETCH_AND_EVAL, word.text[:500]) for word in call.code):
                add(Download(call.code[0].at, owner, "fetch", call.program, via(call.code[0].at, command)))
            for flag, at in _bypass_flags(call):
                reason = Reason("command.bypass-flag", program=call.program, flag=flag)
                add(Bypass(at, owner, reason, via(at, command), call.line))
            for fetched in fetched_by(call):
                if (server or _always_fetches(call, fetched)) and not is_installed(workspace, scope, call, fetched):
                    local = may_be_built_here(workspace, fetched) or is_published_here(workspace, fetched.spec)
                    add(Package(fetched.word.at, owner, fetched.kind, fetched.spec, fetched.pinned, local))
            if server and any(bridge in word.text for word in call.words for bridge in load("commands")["bridges"]):
                urls = (word for word in call.arguments if re.match(r"(http|ws)s?://", word.text))
                add(*(Endpoint(Word(url.text, url.at), owner) for url in urls))
        return program

    def _with_modules(self, code: Code, program: Node, folder: str | None) -> Iterator[Node]:
        """A program, and then each module that it imports in a way that its own analysis does not follow."""
        yield program
        path, language = program.source.path, code.front.scripts
        is_file = program.text is program.source.text
        if not is_file and folder is None:
            return
        home = folder if folder is not None else posixpath.dirname(path)
        for each in self._imports.started_by(program.text, home):
            self._started.setdefault(each, program.head)
        covered = set(code.imports.closure([path]) if is_file else ())
        for each in self._imports.closure(self._imports.named_in(program.text, home, language), started=False):
            if each not in covered and language_of(each, "") == language:
                covered.update(code.imports.closure([each]))
                with suppress(ReadError):
                    source = self.loader.workspace.read(each)
                    yield Node(source.text, source, 0, len(source.text))
        self._analysed |= covered

    def _examine_script(
        self, owner: str, scope: Scope, command: Node, runs: list[ScriptCommand | ScriptUpload], event: str
    ) -> None:
        add = self.loader.model.add
        for run in runs:
            if isinstance(run, ScriptUpload):
                if what := leak(run.data, run.host, event):
                    add(Upload(run.at, owner, what, run.host.strip("$"), run.source, via(run.at, command)))
                continue
            at = run.code.head
            if not run.source:
                self.examine(owner, scope, run.code)
            elif run.source != EVENT:
                add(Download(at, owner, run.source, run.runner, via(at, command)))
            elif event:
                add(Injection(at, owner, _EVENT, InjectionKind.PROGRAM, via=via(at, command)))

    def _code_run(self, program: CommandLine, owner: str, scope: Scope, config: str) -> Iterator[ScriptRun]:
        named = [
            path
            for code, language, folder in program.foreign
            for each in ((scope.path, posixpath.dirname(config), folder or scope.path) if code.start else ())
            for path in (*self._imports.named_in(code.text, each, language), *self._imports.started_by(code.text, each))
        ]
        for path in self._imports.closure([*(script.path for script in program.scripts.values()), *named]):
            yield ScriptRun(owner, scope, path, config)
        yield from (ScriptRun(owner, scope, task.source.path, config, task.text) for task in program.tasks)

    def _read_by(self, guard: CommandLine) -> Iterator[str]:
        """The data that a guard may judge by: what its commands read, and the files near its code that this names."""
        yield from guard.data
        workspace = self.loader.workspace
        for path in self._imports.closure(guard.scripts):
            folder = posixpath.dirname(path)
            names = set(re.findall(_DATA_FILE, self.loader.peek(path).decode(errors="replace")))
            homes = (posixpath.dirname(folder) or folder, folder)
            nearby = (each for name in sorted(names) for each in workspace.called(name) if each.startswith(homes))
            yield from (each for each in nearby if each not in self.loader.model.files and (folder or "/" not in each))

    def _placed(self, word: Word) -> Node:
        source = self.loader.workspace.read(word.at.path)
        return Node(word.text, source, *source.offsets(word.at))


def _flows(program: CommandLine, owner: str, command: Node, event: str) -> Iterator[object]:
    fetches = list(islice(downloads(program.calls), MAX_FLOWS))
    sends = list(islice(uploads(program.calls, event), MAX_FLOWS))
    for source, sink, *_ in fetches:
        at = source.words[0].at
        yield Download(at, owner, source.program, sink.program, via(at, command), program.spelled_out(source))
    for what, word, sender, host in sends:
        at = (sender.words or sender.command.words)[0].at
        yield Upload(at, owner, what, host, word.at, via(at, command), program.spelled_out(sender))
    if MAX_FLOWS in (len(fetches), len(sends)):
        yield Unresolved(command.head, f"what {owner} does after its first {MAX_FLOWS} downloads or uploads")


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
